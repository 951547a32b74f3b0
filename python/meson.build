python = import('python').find_installation(pure: false, required: is_wheel)
python_dep = python.found() ? python.dependency(required: is_wheel) : disabler()
if not python_dep.found() or python.language_version().version_compare('<3.11')
  summary('python', 'left out: it needs Python 3.11 and its headers', section: 'Bindings')
  subdir_done()
endif

subdir('ferry')
if not is_wheel and get_option('b_sanitize') == 'none'
  subdir('tests')
endif

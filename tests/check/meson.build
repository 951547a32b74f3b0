# The checked mode: faulty kernels draw its reports, and the conformance suite draws none.
checked = find_program('checked.sh')
ending = executable('ending', 'ending.c', dependencies: ferry_dep)
faults = executable(
  'faults',
  'addresses.c',
  'freed.c', 'guards.c',
  'lanes.c',
  'staging.c',
  conformance_frame,
  custom_target(
    input: files('kernels/faulty.c', 'kernels/lanes.c', 'kernels/pixels.c', 'kernels/plain.c', 'kernels/shared.h'),
    output: 'embedded_files.c',
    command: [find_program('../conformance/embed.py'), '@OUTPUT@', '@INPUT@'],
  ),
  include_directories: '../conformance',
  dependencies: harness_dep,
)

# What comes before the program, for each backend.
checked_runners = {'opencl': [], 'cuda': []}
checked_depends = plugins
if test_driver_compiles
  checked_depends += level_zero_test_driver
  checked_runners += {'level_zero': [with_test_driver.full_path(), on_test_driver]}
endif

leaks = []
foreach text : ['an allocation of 1234 bytes of device memory', 'a buffer of 56 bytes', ': 1 handle:']
  leaks += ['--expect', text]
endforeach
fault = ['--expect', 'FERRY_ERR_DEVICE_LOST: FERRY_CHECK: in kernel \'astray\'']

foreach backend, runner : checked_runners
  runs = {
    'faults': [runner, faults, '--backend', backend],
    'tidy': [runner, ending, 'tidy'],
    'leaks': [leaks, runner, ending, 'leak'],
  }
  if backend == 'cuda'
    runs += {'fault': [fault, ending, 'fault']}
  endif
  # No cache keeps these programs, so they are built for one OpenCL C device, and in one build of CI.
  if backend != 'level_zero' and not under_asan
    foreach topic : conformance_topics
      runs += {topic: [conformance, '--backend', backend, '--level', 'small', topic + '/']}
    endforeach
  endif
  foreach name, arguments : runs
    settings = quick_pocl
    if name in ['tidy', 'leaks', 'fault']
      settings += {'FERRY_BACKEND': backend}
    endif
    test(
      'checked-' + name + '-' + backend,
      checked,
      args: arguments,
      env: settings,
      depends: checked_depends,
      suite: ['checked', backend, name in conformance_topics ? 'slow' : []],
      timeout: 600,
    )
  endforeach
endforeach

# Oclgrind has no USM, and also shows that a call which fails its check touches nothing.
if 'opencl' in plugin_recipes
  test(
    'checked-faults-oclgrind',
    checked,
    args: [oclgrind_check.full_path(), faults, '--level', 'small'],
    depends: plugins,
    suite: ['checked', 'oclgrind'],
    timeout: 600,
  )
endif

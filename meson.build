project(
  'ferry',
  'c',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: [
    'c_std=c11',
    'warning_level=3',
    'buildtype=debugoptimized',
    'pkgconfig.relocatable=true',
  ],
)

fs = import('fs')
cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-fno-plt',
    '-Wcast-qual',
    '-Wconversion',
    '-Wdouble-promotion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wsign-conversion',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
  ),
  language: 'c',
)

ferry_include = include_directories('include')
threads_dep = dependency('threads')
dl_dep = dependency('dl')
m_dep = cc.find_library('m')
embed = find_program('kernels/build/embed.py')
embed_text = generator(
  find_program('scripts/embed_text.py'),
  output: '@PLAINNAME@.h',
  arguments: ['@INPUT@', '@OUTPUT@'],
)
library_dir = get_option('libdir')
plugin_dir = library_dir / 'ferry'
library_names = {'version': meson.project_version(), 'soversion': 0}

# A wheel cannot hold the links that a version brings.
is_wheel = get_option('wheel')
if is_wheel
  library_dir = import('python').find_installation(pure: false).get_install_dir() / 'ferry/lib'
  plugin_dir = library_dir
  library_names = {}
endif

# Each has a folder in core/ops, and a file in tests/conformance and in bench/algorithms.
algorithms = [
  'copies', 'stage_copy', 'permute', 'transpose', 'correlate', 'stencil', 'map', 'reduce', 'scan',
  'select', 'sort', 'histogram', 'lookup',
]

subdir('core')
subdir('backends')

# A launch crosses a dozen of the core's files, in caches that the driver's last call has emptied.
# Clang is left out, since it needs a linker plugin that is often missing.
across_files = cc.get_id() == 'gcc' and get_option('optimization') not in ['0', 'g'] ? ['-flto=auto'] : []

# The library, the plugins and plugins.conf are made here, in one folder of the build, because the
# library finds the others beside itself. It is never unloaded, since its plugins are not.
libferry = shared_library(
  'ferry',
  core_sources,
  include_directories: core_include,
  dependencies: core_deps,
  gnu_symbol_visibility: 'hidden',
  c_args: across_files,
  link_args: ['-Wl,-z,nodelete'] + across_files,
  install: true,
  install_dir: library_dir,
  kwargs: library_names,
)

plugins = []
foreach name, recipe : plugin_recipes
  plugins += shared_module(
    'ferry_' + name,
    recipe['sources'],
    c_args: recipe.get('c_args', []),
    include_directories: ferry_include,
    dependencies: recipe['dependencies'] + [threads_dep],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: plugin_dir,
  )
endforeach

configure_file(
  input: 'plugins.conf',
  output: 'plugins.conf',
  command: ['cp', '@INPUT@', '@OUTPUT@'],
  install_dir: plugin_dir,
)

ferry_dep = declare_dependency(link_with: libferry, include_directories: ferry_include)
summary(backend_notes, section: 'Backends')
if is_wheel
  subdir('python')
  subdir_done()
endif
subdir('packaging')

is_library_only = get_option('library_only') or meson.is_subproject()
if not is_library_only
  subdir('bench')
endif
subdir('tools')
if not is_library_only
  subdir('examples')
  subdir('tests')
  subdir('python')
  demo_targets = [ferry_command] + plugins
  foreach name, example : png_examples
    demo_targets += example
  endforeach
  alias_target('demo', demo_targets)
endif

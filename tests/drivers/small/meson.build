if 'opencl' not in plugin_recipes
  subdir_done()
endif

small_plugin = shared_module(
  'ferry_small',
  'plugin.c',
  c_args: '-DOPENCL_PLUGIN="@0@"'.format(meson.project_build_root() / 'libferry_opencl.so'),
  include_directories: ferry_include,
  dependencies: dl_dep,
)
small_config = configure_file(input: 'plugins.conf', output: 'plugins.conf', copy: true)
test(
  'small-gpu',
  conformance,
  args: ['--backend', 'opencl', '--level', 'small', algorithm_filters, 'copies/', 'kernel_group/'],
  env: quick_pocl + {
    'FERRY_PLUGINS_CONF': meson.current_build_dir() / 'plugins.conf',
  },
  depends: [small_plugin, plugins],
  suite: ['opencl', 'slow'],
  timeout: 600,
)

# No group finds those before it done, so each must work out their totals itself.
test(
  'small-gpu-backwards',
  conformance,
  args: ['--backend', 'opencl', '--level', 'small', 'reduce/', 'scan/', 'select/', 'sort/'],
  env: quick_pocl + {
    'BACKWARDS': '1',
    'FERRY_PLUGINS_CONF': meson.current_build_dir() / 'plugins.conf',
  },
  depends: [small_plugin, plugins],
  suite: ['opencl', 'slow'],
  timeout: 600,
)

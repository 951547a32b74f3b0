opencl_dep = dependency('OpenCL', required: get_option('opencl'))
if not opencl_dep.found()
  backend_notes += {'opencl': get_option('opencl').disabled() ? 'off' : 'left out: install ocl-icd-opencl-dev'}
  subdir_done()
endif

plugin_recipes += {
  'opencl': {
    'sources': host_source + spirv_reader_sources + files(
      'build.c',
      'build_log.c',
      'compile.c',
      'copy.c',
      'device.c',
      'error.c',
      'event.c',
      'image.c',
      'launch.c',
      'memory.c',
      'platform.c',
      'plugin.c',
      'pocl.c',
      'program.c',
      'queue.c',
      'signature.c',
      'svm.c',
    ) + [
      custom_target(
        output: 'native_headers.c',
        depfile: 'native_headers.d',
        command: [embed, 'native', '@OUTPUT@', '@DEPFILE@', 'opencl'],
      ),
    ],
    'dependencies': [opencl_dep, dependency('libxxhash')],
  },
}
backend_notes += {'opencl': 'built'}

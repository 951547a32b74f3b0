# The plugin needs the toolkit's headers and, for its prebuilt kernels, NVRTC, ptxas and fatbinary.
# It links none of the toolkit's libraries.
nvcc_places = get_option('nvcc') != '' ? get_option('nvcc') : ['nvcc', '/usr/local/cuda/bin/nvcc']
nvcc = find_program(nvcc_places, required: get_option('cuda'))
if not nvcc.found()
  backend_notes += {'cuda': get_option('cuda').disabled() ? 'off' : 'left out: no CUDA toolkit; -Dnvcc=PATH names one'}
  subdir_done()
endif

toolkit = run_command(embed, 'find-cuda', nvcc.full_path(), check: false)
if toolkit.returncode() != 0
  assert(not get_option('cuda').enabled(), toolkit.stderr())
  backend_notes += {'cuda': 'left out: ' + toolkit.stderr().strip()}
  subdir_done()
endif
cuda_include = toolkit.stdout().split('\n')[0]
cuda_programs = toolkit.stdout().split('\n')[1]
nvrtc_library = toolkit.stdout().split('\n')[2]
nvrtc_file = 'libnvrtc.so.' + toolkit.stdout().split('\n')[3]
# For the plugin and for its prebuilt kernels alike. C++20 has C's designated initialisers.
nvrtc_options = ['--std=c++20', '--no-source-include', '--device-as-default-execution-space']
cuda_headers_dep = declare_dependency(
  compile_args: cuda_include == '/usr/include' ? [] : ['-isystem', cuda_include],
)

cuda_sources = host_source + library_source + files(
  'compile.c',
  'compiler.c',
  'container.c',
  'copy.c',
  'device.c',
  'driver.c',
  'error.c',
  'event.c',
  'graph.c',
  'image.c',
  'launch.c',
  'memory.c',
  'plugin.c',
  'program.c',
  'queue.c',
  'signature.c',
  'target.c',
)
cuda_sources += custom_target(
  output: 'native_headers.c',
  depfile: 'native_headers.d',
  command: [embed, 'native', '@OUTPUT@', '@DEPFILE@', 'cuda'],
)
cuda_sources += custom_target(
  output: 'prebuilt_kernels.c',
  depfile: 'prebuilt_kernels.d',
  command: [
    embed,
    get_option('prebuilt_kernels') ? 'fatbin' : 'no-prebuilt',
    '@OUTPUT@',
    '@DEPFILE@',
    nvrtc_library,
    cuda_programs,
    get_option('prebuilt_oldest_sm'),
    nvrtc_options,
  ],
)

plugin_recipes += {
  'cuda': {
    'sources': cuda_sources,
    'dependencies': [cuda_headers_dep, dl_dep],
    'c_args': [
      '-DFERRY_NVRTC_FOLDER="@0@"'.format(fs.parent(nvrtc_library)),
      '-DFERRY_NVRTC_FILE="@0@"'.format(nvrtc_file),
      '-DFERRY_NVRTC_OPTIONS="@0@"'.format('","'.join(nvrtc_options)),
      '-DFERRY_PREBUILT_OLDEST_SM=' + get_option('prebuilt_oldest_sm'),
    ],
  },
}
backend_notes += {'cuda': 'built'}

if 'cuda' in plugin_recipes
  test(
    'cuda-compiler',
    executable('cuda-compiler', 'compiler.c', dependencies: [harness_dep, dl_dep]),
    args: meson.project_build_root() / 'libferry_cuda.so',
    depends: plugins,
    suite: 'unit',
  )
  flavour = executable(
    'cuda-flavour',
    'flavour.c',
    library_source,
    files('../../backends/cuda/device.c', '../../backends/cuda/driver.c', '../../backends/cuda/error.c'),
    c_args: plugin_recipes['cuda']['c_args'],
    include_directories: '../../backends/cuda',
    dependencies: [harness_dep, plugin_recipes['cuda']['dependencies']],
  )
  test('cuda-flavour', flavour, suite: 'unit')
  test('cuda-instructions', find_program('python3'), args: [files('test_instructions.py'), nvrtc_library, nvrtc_options], suite: 'unit', timeout: 120)
endif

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
    files('../../backends/cuda/device.c', '../../backends/cuda/driver.c', '../../backends/cuda/error.c'),
    c_args: plugin_recipes['cuda']['c_args'],
    include_directories: '../../backends/cuda',
    dependencies: [harness_dep, plugin_recipes['cuda']['dependencies']],
  )
  test('cuda-flavour', flavour, suite: 'unit')
  test('cuda-instructions', find_program('python3'), args: [files('test_instructions.py'), nvrtc_library], suite: 'unit', timeout: 120)
endif

# Each topic is TOPIC.c, and a meson test of its own for each backend.
algorithm_filters = []
foreach topic : algorithms
  algorithm_filters += topic + '/'
endforeach
conformance_topics = algorithms + [
  'buffers',
  'devices',
  'formulas',
  'huge',
  'images',
  'kernel_atomics',
  'kernel_group',
  'kernel_lanes',
  'kernel_numbers',
  'kernel_record',
  'kernel_scalar',
  'kernel_stage',
  'language',
  'launches',
  'lifetimes',
  'local_memory',
  'memory',
  'native',
  'printing',
  'program_cache',
  'programs',
  'queues',
  'sequences',
  'refusals',
  'typed',
]

conformance_kernels = files(
  'kernels/atomics.c',
  'kernels/group.c',
  'kernels/image.c',
  'kernels/lanes.c',
  'kernels/language.c',
  'kernels/launch.c',
  'kernels/local.c',
  'kernels/native.cl',
  'kernels/native.cu',
  'kernels/native.ptx',
  'kernels/numbers.c',
  'kernels/print.c',
  'kernels/record.c',
  'kernels/scalar.c',
  'kernels/shared.h',
  'kernels/stage.c',
  'kernels/typed.c',
)

cuda_containers = []
if 'cuda' in plugin_recipes
  foreach output, options : {
    'native.fatbin': ['-fatbin', '-arch=sm_75'],
    'sm_75.cubin': ['-cubin', '-arch=sm_75'],
    'sm_80.cubin': ['-cubin', '-arch=sm_80'],
    'sm_90.cubin': ['-cubin', '-arch=sm_90'],
  }
    cuda_containers += custom_target(
      input: 'kernels/native.ptx',
      output: output,
      command: [nvcc, options, '@INPUT@', '-o', '@OUTPUT@'],
    )
  endforeach
endif
conformance_kernels += cuda_containers

conformance_frame = files('kernels.c', 'main.c', 'region.c', 'values.c')
conformance_sources = [conformance_frame, 'fold.c', 'window.c', 'fold_cases.c', 'operators.c', 'two_devices.c']
foreach topic : conformance_topics
  conformance_sources += topic + '.c'
endforeach
conformance = executable(
  'ferry-conformance',
  conformance_sources,
  custom_target(
    input: conformance_kernels,
    output: 'embedded_files.c',
    command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'],
  ),
  dependencies: harness_dep,
  install: true,
  install_rpath: program_rpath,
)

foreach topic : conformance_topics
  foreach backend : ['opencl', 'cuda']
    test(
      topic + '-' + backend,
      conformance,
      args: ['--backend', backend, topic + '/'],
      depends: plugins,
      suite: backend,
      timeout: 600,
    )
  endforeach
endforeach

# CPU devices have forms of their own, so these are what a machine without a GPU would not run.
foreach topic : algorithms
  test(
    topic + '-gpu-forms',
    conformance,
    args: ['--backend', 'opencl', topic + '/'],
    env: quick_pocl + {'FERRY_TUNING': 'gpu'},
    depends: plugins,
    suite: ['gpu_forms', 'opencl', 'slow'],
    timeout: 600,
  )
endforeach

test('absent-device', find_program('absent.sh'), args: conformance, suite: 'unit')

level_zero_topics = has_test_driver ? conformance_topics : []
if has_test_driver and under_asan
  # The others compile source.
  level_zero_topics = level_zero_is_prebuilt ? ['copies', 'stage_copy', 'transpose', 'lookup'] : []
endif
slow_on_level_zero = ['permute', 'correlate', 'transpose', 'stencil', 'map', 'reduce', 'scan', 'select', 'sort', 'histogram', 'lookup', 'kernel_group', 'kernel_stage']
# These compile the most. The tests of the GPU's forms run their default level, on the same PoCL.
small_on_level_zero = ['correlate', 'stencil', 'reduce', 'scan', 'select', 'sort']
foreach topic : level_zero_topics
  level = topic in small_on_level_zero ? ['--level', 'small'] : []
  test(
    topic + '-level_zero',
    with_test_driver,
    args: [on_test_driver, conformance, '--backend', 'level_zero', level, topic + '/'],
    depends: [level_zero_plugin, level_zero_test_driver],
    suite: ['level_zero', topic in slow_on_level_zero ? 'slow' : []],
    timeout: 600,
  )
endforeach

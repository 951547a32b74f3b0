matmul_folder = '../../examples/local_memory'
decode_folder = '../../examples/decode'
native_texts = files(
  'primitives.cl',
  decode_folder / 'decode.cl',
  decode_folder / 'decode.h',
  matmul_folder / 'matmul.cl',
  matmul_folder / 'matmul.h',
)
foreach name : 'cub' in rivals ? ['matmul', 'decode', 'primitives'] : []
  native_texts += custom_target(
    input: name + '.cu',
    output: name + '.ptx',
    depfile: name + '.d',
    command: [
      rival_nvcc,
      ['-ptx', '-std=c++17', '-arch=' + get_option('bench_cuda_arch'), '-MD', '-MF', '@DEPFILE@'],
      ['-I', meson.current_source_dir() / matmul_folder, '-I', meson.current_source_dir() / decode_folder],
      ['@INPUT@', '-o', '@OUTPUT@'],
    ],
  )
endforeach
bench_native = executable(
  'ferry-bench-native',
  'main.c',
  'trials.c',
  embed_text.process(native_texts),
  c_args: 'cub' in rivals ? '-DBENCH_HAS_RIVALS' : [],
  include_directories: matmul_folder,
  dependencies: bench_dep,
)

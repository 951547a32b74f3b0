decode_example = executable(
  'decode',
  'decode.c',
  embed_text.process('decode.cl', 'decode.h'),
  dependencies: [ferry_dep, m_dep],
)
example_kernels += files('decode.cl')

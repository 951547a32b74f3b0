project('user', 'c')
ferry = dependency('ferry', version: '>=0.1')
executable('user', 'main.c', dependencies: ferry)
kernels = custom_target(
  input: 'raise.cl',
  output: 'kernels.h',
  depfile: 'kernels.d',
  command: [find_program('ferry'), 'compile', '-q', '@INPUT@', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@'],
)
executable('bundled', 'bundled.c', kernels, dependencies: ferry)

conjugate_gradients = executable(
  'conjugate-gradients',
  'conjugate_gradients.c',
  'main.c',
  'matrix_market.c',
  dependencies: [ferry_dep, m_dep],
)

heat_3d = executable('heat-3d', 'heat_3d.c', embed_text.process('step.cl'), dependencies: [ferry_dep, m_dep])
example_kernels += files('step.cl')

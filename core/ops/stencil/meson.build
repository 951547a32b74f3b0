core_sources += files('blocks.c', 'cpu.c', 'gpu.c', 'stencil.c', 'strips.c')

core_sources += files('cpu.c', 'gpu.c', 'transpose.c')

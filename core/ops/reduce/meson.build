core_sources += files('cpu.c', 'gpu.c', 'reduce.c')

core_sources += files('cpu.c', 'gpu.c', 'lookup.c')

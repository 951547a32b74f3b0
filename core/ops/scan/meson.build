core_sources += files('cpu.c', 'gpu.c', 'scan.c')

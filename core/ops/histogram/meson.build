core_sources += files('cpu.c', 'gpu.c', 'histogram.c', 'rule.c')

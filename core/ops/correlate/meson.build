core_sources += files('blocks.c', 'correlate.c', 'cpu.c', 'gpu.c', 'passes.c', 'strips.c')

core_sources += files('chain.c', 'columns.c', 'cpu.c', 'fold.c', 'gpu.c', 'narrow.c', 'reduce.c', 'segments.c', 'wide.c')

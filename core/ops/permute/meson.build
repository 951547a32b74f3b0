core_sources += files('axes.c', 'boxes.c', 'cpu.c', 'matrices.c', 'padding.c', 'permute.c')

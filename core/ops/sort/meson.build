core_sources += files('keep.c', 'passes.c', 'sort.c')

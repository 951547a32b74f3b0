core_sources += files('transpose.c')

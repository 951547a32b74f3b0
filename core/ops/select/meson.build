core_sources += files('select.c')

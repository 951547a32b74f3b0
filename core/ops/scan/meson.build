core_sources += files('scan.c')

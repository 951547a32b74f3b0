core_sources += files('map.c')

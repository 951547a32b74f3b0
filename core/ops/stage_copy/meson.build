core_sources += files('stage_copy.c')

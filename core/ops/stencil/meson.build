core_sources += files('stencil.c')

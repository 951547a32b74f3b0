core_sources += files('copy_2d.c', 'fill.c', 'image_copy.c', 'rows.c')

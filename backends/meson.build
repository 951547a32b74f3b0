# Each backend adds how to build its plugin, if it can be built, and a line for the summary.
plugin_recipes = {}
backend_notes = {}

host_source = files('common/host.c')
library_source = files('common/library.c')
spirv_reader_sources = files('common/spirv.c', 'common/spirv_kernel.c', 'common/spirv_layout.c')
spirv_reader_include = include_directories('common')

subdir('cuda')
subdir('level_zero')
subdir('opencl')

# The plugin needs the loader. Its prebuilt kernels need ocloc and spirv-val; without those, a
# algorithm is compiled by libocloc when it is first used.
level_zero_dep = dependency('libze_loader', required: get_option('level_zero'))
if not level_zero_dep.found()
  backend_notes += {'level_zero': get_option('level_zero').disabled() ? 'off' : 'left out: install libze-dev'}
  subdir_done()
endif

spirv_is_required = get_option('level_zero').enabled() and get_option('prebuilt_kernels')
ocloc = find_program('ocloc', required: spirv_is_required)
spirv_val = find_program('spirv-val', required: spirv_is_required)
has_spirv_tools = ocloc.found() and spirv_val.found()
level_zero_is_prebuilt = has_spirv_tools and get_option('prebuilt_kernels')

level_zero_sources = host_source + library_source + spirv_reader_sources + files(
  'bounce.c',
  'command.c',
  'compile.c',
  'device.c',
  'driver.c',
  'error.c',
  'event.c',
  'event_pool.c',
  'image.c',
  'launch.c',
  'memory.c',
  'ocloc.c',
  'plugin.c',
  'program.c',
  'queue.c',
  'target.c',
)
level_zero_sources += custom_target(
  output: 'native_headers.c',
  depfile: 'native_headers.d',
  command: [embed, 'native', '@OUTPUT@', '@DEPFILE@', 'level_zero'],
)
prebuild = ['no-prebuilt', '@OUTPUT@', '@DEPFILE@']
if level_zero_is_prebuilt
  prebuild = ['spirv', '@OUTPUT@', '@DEPFILE@', ocloc.full_path(), spirv_val.full_path()]
endif
level_zero_sources += custom_target(
  output: 'prebuilt_kernels.c',
  depfile: 'prebuilt_kernels.d',
  command: [embed, prebuild],
)

plugin_recipes += {
  'level_zero': {'sources': level_zero_sources, 'dependencies': [level_zero_dep, dl_dep, m_dep]},
}
backend_notes += {
  'level_zero': has_spirv_tools or not get_option('prebuilt_kernels') ? 'built' : 'built, but its algorithms need libocloc at run time: install intel-opencl-icd (ocloc) and spirv-tools',
}

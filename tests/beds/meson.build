# Other vendors' OpenCL drivers, which scripts/bed installs. These run only with --suite beds.
if 'opencl' not in plugin_recipes or under_asan
  subdir_done()
endif
bed = find_program('../../scripts/bed')

foreach name, filters : {
  'intel': [],
  'rusticl': [],
  'pocl-5.0': ['stage_copy/', 'language/', 'kernel_stage/'],
  'pocl-7.1': ['histogram/', 'lookup/', 'language/', 'kernel_group/'],
}
  forms = {'cpu': filters}
  if filters.length() == 0
    forms += {'gpu': algorithm_filters}
    test(
      'differential-' + name,
      differential,
      args: ['--through', '"@0@" @1@'.format(bed.full_path(), name), '--runner', differential_runner, '--programs', '3'],
      depends: plugins,
      suite: 'beds',
      timeout: 600,
    )
  endif
  foreach form, chosen : forms
    test(
      '@0@-forms-@1@'.format(form, name),
      bed,
      args: [name, conformance, '--level', 'small', chosen],
      env: {'FERRY_TUNING': form},
      depends: plugins,
      suite: 'beds',
      timeout: 900,
    )
  endforeach
endforeach

# It holds the core, to ask for each variant by name.
rocm_builds = executable(
  'rocm-builds',
  'rocm_builds.c',
  'rocm_offline.c',
  listed_variants,
  objects: libferry.extract_all_objects(recursive: false),
  include_directories: core_include,
  dependencies: [core_deps, opencl_dep],
  link_args: across_files,
  export_dynamic: true,
)
configure_file(input: 'plugins.conf', output: 'plugins.conf', copy: true)
foreach gpu, variants : {'gfx90a': '', 'gfx1100': '', 'gfx942': 'stencil/blocks TYPE=f32'}
  test(
    'builds-' + gpu,
    bed,
    args: ['rocm', rocm_builds, gpu, variants, example_kernels],
    env: {'FERRY_PLUGINS_CONF': meson.current_build_dir() / 'plugins.conf', 'FERRY_CACHE_MAX_MB': '0'},
    depends: plugins,
    suite: 'beds',
    timeout: 1200,
    priority: 1,
  )
endforeach

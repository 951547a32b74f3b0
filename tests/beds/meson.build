# Other vendors' OpenCL drivers, which scripts/bed installs. These run only with --suite beds.
if 'opencl' not in plugin_recipes or under_asan
  subdir_done()
endif
bed = find_program('../../scripts/bed')

foreach name, filters : {
  'intel': [],
  'rusticl': [],
  'pocl-5.0': ['stage_copy/', 'language/', 'kernel_stage/'],
  'pocl-7.1': ['histogram/', 'lookup/', 'language/', 'kernel_group/', 'kernel_lanes/votes'],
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
      timeout: 1800,
      priority: name == 'rusticl' ? 2 : 0,
    )
  endforeach
endforeach

# Those ran Intel's runtime at 16 lanes. At more, a kernel that names them takes up to a minute to
# compile, so these run one or two variants of each, and spare the compiler its dearest passes.
with_lanes = [
  'kernel_lanes/', 'kernel_group/', 'stencil/of_u8', 'correlate/of_volumes', 'correlate/of_separable',
  'reduce/float_sums_are_close', 'scan/many_in_a_row', 'select/by_a_formula_of_the', 'sort/ragged',
  'sort/nans', 'sort/keeping',
]
quick_llvm = '-enable-gvn-memdep=false -fast-isel -regalloc=fast -optimize-regalloc=false -enable-misched=false'
foreach lanes : ['32', '64']
  test(
    'gpu-forms-intel-' + lanes,
    bed,
    args: ['intel', conformance, '--level', 'small', with_lanes],
    env: {'FERRY_TUNING': 'gpu', 'FERRY_LANES': lanes, 'CL_CONFIG_LLVM_OPTIONS': quick_llvm},
    depends: plugins,
    suite: 'beds',
    timeout: 1800,
    priority: 3,
  )
endforeach
test('decode-intel', bed, args: ['intel', decode_example], depends: plugins, suite: 'beds', timeout: 300)
test(
  'checked-lanes-intel',
  bed,
  args: ['intel', checked.full_path(), faults, 'lanes/'],
  depends: plugins,
  suite: 'beds',
  timeout: 300,
)

# This runtime ends a sub-group with each row of a group, which only the OpenCL plugin allows for.
if test_driver_compiles
  with_sub_groups = ['stage_copy/', 'reduce/', 'scan/', 'select/', 'kernel_lanes/', 'kernel_numbers/', '^*groups_of_any_shape']
  test(
    'gpu-forms-level_zero-intel',
    bed,
    args: ['intel', with_test_driver.full_path(), on_test_driver, conformance, '--level', 'small', with_sub_groups],
    depends: [level_zero_plugin, level_zero_test_driver],
    suite: 'beds',
    timeout: 1800,
  )
endif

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
language_kernels = []
foreach name : ['atomics', 'group', 'lanes', 'numbers']
  language_kernels += files('../conformance/kernels' / name + '.c')
endforeach
foreach gpu, variants : {'gfx90a': '', 'gfx1100': '', 'gfx942': 'correlate/blocks TYPE=f32'}
  test(
    'builds-' + gpu,
    bed,
    args: ['rocm', rocm_builds, gpu, variants, example_kernels, language_kernels],
    env: {'FERRY_PLUGINS_CONF': meson.current_build_dir() / 'plugins.conf', 'FERRY_CACHE_MAX_MB': '0'},
    depends: plugins,
    suite: 'beds',
    timeout: 1200,
    priority: 1,
  )
endforeach

cmocka_dep = dependency('cmocka', required: false)
assert(cmocka_dep.found(), 'the tests need cmocka: install libcmocka-dev, or configure with -Dlibrary_only=true')
test_libs = [ferry_dep, cmocka_dep, threads_dep, m_dep]
harness_dep = declare_dependency(
  link_with: static_library('harness', 'harness/harness.c', 'harness/log_capture.c', 'harness/random.c', dependencies: test_libs),
  include_directories: 'harness',
  dependencies: test_libs,
)

has_test_driver = false
if 'level_zero' in plugin_recipes and ocloc.found()
  subdir('drivers/level_zero')
endif
# libocloc loads its compiler in a way that ASan refuses.
under_asan = get_option('b_sanitize').contains('address')
test_driver_compiles = has_test_driver and not under_asan
if has_test_driver
  subdir('level_zero')
else
  summary('level_zero', 'not run: they need libze-dev, intel-opencl-icd, llvm-spirv-15 and PoCL', section: 'Tests')
endif

# Whatever a test builds is cached here, and not among the user's own programs.
add_test_setup(
  'default',
  env: {'FERRY_CACHE_DIR': meson.current_build_dir() / 'program-cache'},
  exclude_suites: ['beds'],
  is_default: true,
)

# PoCL would otherwise compile a kernel again for each size of group, and spend most of that time on
# vectorising code that is meant for a GPU.
quick_pocl = {'POCL_WORK_GROUP_SPECIALIZATION': '0', 'POCL_WORK_GROUP_METHOD': 'loops'}

subdir('conformance')
subdir('drivers/broken_icd')
subdir('drivers/fake')
subdir('drivers/small')
subdir('faults')
subdir('fuzz')
subdir('opencl')
subdir('oclgrind')
subdir('check')
subdir('differential')
subdir('programs')
subdir('docs')
subdir('interop')
subdir('cuda')
subdir('unit')
subdir('beds')

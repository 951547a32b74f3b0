# The suite level_zero runs on the test driver, and level_zero_simulation on Intel's real one.
with_test_driver = find_program('../../scripts/with-test-driver')
on_test_driver = ['--build', meson.project_build_root()]
foreach plugin : plugins
  if plugin.name() == 'ferry_level_zero'
    level_zero_plugin = plugin
  endif
endforeach

modules = {}
foreach name : ['hungry', 'kernels', 'signatures']
  modules += {
    name: custom_target(
      input: name + '.cl',
      output: name + '.spv',
      depfile: name + '.d',
      command: [embed, 'module', '@OUTPUT@', '@DEPFILE@', ocloc.full_path(), '@INPUT@'],
    ),
  }
endforeach

# Each program, and the module that it reads. Only test_queues calls the loader itself.
level_zero_tests = {}
foreach name, module : {
  'kernels': 'kernels',
  'prebuilt': 'hungry',
  'public': 'kernels',
  'queues': 'kernels',
  'spirv': 'signatures',
}
  level_zero_tests += {
    name: executable(
      'test_' + name,
      ['test_' + name + '.c', 'harness.c', spirv_reader_sources],
      c_args: [
        '-DTEST_MODULE="@0@"'.format(modules[module].full_path()),
        under_asan ? ['-DFERRY_TEST_UNDER_ASAN'] : [],
      ],
      include_directories: [ferry_include, spirv_reader_include],
      dependencies: [cmocka_dep, ferry_dep, dl_dep, name == 'queues' ? level_zero_dep : []],
      link_depends: modules[module],
    ),
  }
endforeach

test('spirv-reader', level_zero_tests['spirv'], suite: 'level_zero')

# With this delay, commands run only when the host waits for them.
slot_env = {'FERRY_TEST_PLUGIN': level_zero_plugin.full_path(), 'FERRY_TEST_DRIVER_DELAY_MS': '600000'}
if under_asan
  slot_env += {'ASAN_OPTIONS': 'detect_leaks=0'} # PoCL's compiler leaks
endif
foreach name, run : {
  'queues': ['queues', [], {}],
  'kernels': ['kernels', [], {}],
  'narrow-clock': ['queues', ['time_*'], {'FERRY_TEST_DRIVER_TIMER_BITS': '26'}],
}
  test(
    'slots-' + name,
    with_test_driver,
    args: [on_test_driver, level_zero_tests[run[0]], run[1]],
    env: slot_env + run[2],
    depends: [level_zero_plugin, level_zero_test_driver],
    suite: 'level_zero',
    timeout: 300,
  )
endforeach

test(
  'missing-parts',
  with_test_driver,
  args: [on_test_driver, files('check_missing.sh'), level_zero_tests['public']],
  env: slot_env,
  depends: [level_zero_plugin, level_zero_test_driver],
  suite: 'level_zero',
  timeout: 300,
)

wrap_args = []
foreach line : fs.read('faults.c').split('\n')
  if line.startswith('WRAP(')
    wrap_args += '-Wl,--wrap=' + line.substring(5).split(',')[0]
  endif
endforeach
faulty_plugin = shared_module(
  'ferry_level_zero_faulty',
  'faults.c',
  objects: level_zero_plugin.extract_all_objects(recursive: false),
  dependencies: plugin_recipes['level_zero']['dependencies'] + [threads_dep],
  gnu_symbol_visibility: 'hidden',
  link_args: wrap_args,
)
test(
  'faults-are-caught',
  with_test_driver,
  args: [on_test_driver, files('check_faults.py'), level_zero_tests['queues'], level_zero_tests['kernels']],
  env: slot_env + {'FERRY_TEST_PLUGIN': faulty_plugin.full_path()},
  depends: [faulty_plugin, level_zero_test_driver],
  suite: 'level_zero',
  timeout: 300,
)

simulation_env = {
  'FERRY_TEST_PLUGIN': level_zero_plugin.full_path(),
  'NEOReadDebugKeys': '1',
  'SetCommandStreamReceiver': '1',
  'AUBDumpCaptureFileName': '/dev/null',
}
if under_asan
  simulation_env += {'DisableDeepBind': '1', 'ASAN_OPTIONS': 'new_delete_type_mismatch=0:detect_leaks=0'}
endif
foreach gpu, shape : {
  'tgllp': {},
  'acm-g10': {'HardwareInfoOverride': '2x4x16'},
  'pvc': {'HardwareInfoOverride': '8x8x8'},
}
  foreach name : ['queues', 'kernels'] + (level_zero_is_prebuilt ? ['prebuilt'] : [])
    test(
      name + '-' + gpu,
      level_zero_tests[name],
      env: simulation_env + shape + {'ProductFamilyOverride': gpu},
      depends: level_zero_plugin,
      suite: ['level_zero_simulation', name == 'prebuilt' ? 'slow' : []],
      timeout: 900,
      priority: name == 'prebuilt' ? 1 : 0,
    )
  endforeach
endforeach

# The same variables bring up Intel's OpenCL driver, which takes SPIR-V.
if 'opencl' in plugin_recipes
  test(
    'spirv-opencl-tgllp',
    level_zero_tests['public'],
    env: simulation_env + {'ProductFamilyOverride': 'tgllp', 'FERRY_BACKEND': 'opencl:gpu'},
    depends: plugins,
    suite: 'level_zero_simulation',
    timeout: 300,
  )
endif

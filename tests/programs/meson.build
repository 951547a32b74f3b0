# The programs, run as their users run them.
spoilt_bench = executable(
  'ferry-bench-spoilt',
  bench_main,
  'spoil.c',
  c_args: '-DBENCH_RIVALS=&bench_loop',
  link_args: '-Wl,--wrap=bench_count_wrong',
  dependencies: bench_dep,
)

tested_programs = {'FERRY': ferry_command, 'FERRY_BENCH': ferry_bench, 'FERRY_BENCH_SPOILT': spoilt_bench}
tested_programs += {'RUN_BUNDLE': executable('run-bundle', 'run_bundle.c', dependencies: ferry_dep)}
tested_programs += {'DECODE': decode_example, 'FERRY_BENCH_NATIVE': bench_native}
tested_programs += {'CONJUGATE_GRADIENTS': conjugate_gradients, 'GROUP_BY': group_by, 'HEAT_3D': heat_3d}
program_topics = ['command', 'compile', 'bench', 'plan', 'sparse', 'group_by', 'heat_3d']
foreach name, example : png_examples
  tested_programs += {'PNG_' + name.to_upper(): example}
endforeach
foreach name, example : local_memory_examples
  tested_programs += {name.to_upper(): example}
endforeach
if libpng.found()
  program_topics += 'png'
endif

program_env = {'CHART': meson.project_source_root() / 'bench/chart.py', 'PYTHONDONTWRITEBYTECODE': '1'}
program_targets = plugins + [conformance]

compiling_backends = []
foreach name, recipe : plugin_recipes
  if name != 'level_zero' or (ocloc.found() and not under_asan)
    compiling_backends += name
  endif
endforeach
program_env += {'COMPILING_BACKENDS': ' '.join(compiling_backends)}
foreach name, program : tested_programs
  program_env += {name: program.full_path()}
  program_targets += program
endforeach

program_python = find_program('python3')
foreach topic : program_topics
  test(
    topic,
    program_python,
    args: files('test_' + topic + '.py'),
    env: program_env,
    depends: program_targets,
    suite: ['programs', under_asan and topic in ['png', 'compile'] ? 'slow' : []],
    timeout: 600,
  )
endforeach

# The example's result is exact, so each backend that passes gives the same bytes.
if libpng.found() and test_driver_compiles
  test(
    'png-level_zero',
    with_test_driver,
    args: [on_test_driver, program_python.full_path(), files('test_png.py'), 'Equalise'],
    env: program_env,
    depends: [program_targets, level_zero_test_driver],
    suite: ['level_zero', 'slow'],
    timeout: 600,
  )
endif

foreach topic : ['how_to', 'bundle']
  script = files('test_' + topic + '.py')
  name = topic.replace('_', '-')
  foreach backend : ['opencl', 'cuda']
    test(
      name + '-' + backend,
      program_python,
      args: script,
      env: program_env + {'FERRY_BACKEND': backend, 'SKIP_WITHOUT_DEVICE': '1'},
      depends: program_targets,
      suite: [backend, under_asan ? 'slow' : []],
      timeout: 600,
    )
  endforeach
  if test_driver_compiles
    test(
      name + '-level_zero',
      with_test_driver,
      args: [on_test_driver, program_python.full_path(), script],
      env: program_env,
      depends: [program_targets, level_zero_test_driver],
      suite: ['level_zero', 'slow'],
      timeout: 600,
    )
  endif
endforeach

# Sanitizers would need their flags in each program.
if get_option('b_sanitize') == 'none'
  test(
    'users-opencl',
    program_python,
    args: files('test_users.py'),
    env: {
      'FERRY': ferry_command.full_path(),
      'LIBFERRY': libferry.full_path(),
      'CONFORMANCE': conformance.full_path(),
      'FERRY_BACKEND': 'opencl',
      'SKIP_WITHOUT_DEVICE': '1',
      'PYTHONDONTWRITEBYTECODE': '1',
    },
    depends: program_targets,
    suite: 'opencl',
    timeout: 600,
  )
endif

# MPI's own leaks would fail a sanitizer's build.
mpirun = find_program('mpirun', required: false)
if mpi_dep.found() and mpirun.found() and get_option('b_sanitize') == 'none'
  heat_env = program_env + {'MPIRUN': mpirun.full_path(), 'MPI_HEAT': mpi_heat.full_path()}
  heat_cases = {'OneBackend': []}
  if has_test_driver and 'opencl' in plugin_recipes
    heat_env += {'WITH_TEST_DRIVER': with_test_driver.full_path(), 'BUILD_ROOT': meson.project_build_root()}
    heat_cases += {'MixedBackends': [level_zero_test_driver]}
  endif
  foreach name, needs : heat_cases
    test(
      'heat-' + name,
      program_python,
      args: [files('test_heat.py'), name],
      env: heat_env,
      depends: [plugins, ferry_command, mpi_heat, needs],
      suite: 'programs',
      timeout: 600,
    )
  endforeach
endif

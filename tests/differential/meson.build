differential_runner = executable('differential-runner', 'runner.c', dependencies: ferry_dep)
differential = find_program('differential.py')

foreach backend : ['opencl', 'cuda']
  test(
    'differential-' + backend,
    differential,
    args: ['--runner', differential_runner, '--backend', backend, '--programs', '3'],
    depends: plugins,
    suite: [backend, 'differential'],
    timeout: 600,
  )
endforeach
if test_driver_compiles
  test(
    'differential-level_zero',
    with_test_driver,
    args: [on_test_driver, files('differential.py'), '--runner', differential_runner, '--backend', 'level_zero', '--programs', '2', '--seed', '100'],
    depends: [level_zero_plugin, level_zero_test_driver],
    suite: ['level_zero', 'differential'],
    timeout: 600,
  )
endif

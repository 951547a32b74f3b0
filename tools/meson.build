ferry_command = executable(
  'ferry',
  'bench.c',
  'compile.c',
  'conform.c',
  'conform_topic.c',
  'info.c',
  'main.c',
  'plan.c',
  'plan_draw.c',
  'plan_kernel.c',
  'plan_options.c',
  dependencies: bench_dep,
  install: true,
  install_rpath: program_rpath,
)

install_man(configure_file(input: 'ferry.1.in', output: 'ferry.1', configuration: package_facts))

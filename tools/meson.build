# With the library alone, it has only what other projects' builds need.
command_sources = files('bundle_file.c', 'compile.c', 'info.c', 'main.c', 'replace_file.c')
if is_library_only
  command_dep = declare_dependency(
    sources: ['../bench/terminal.c', plugins_are_built],
    include_directories: '../bench',
    compile_args: '-DFERRY_LIBRARY_ONLY',
    dependencies: [ferry_dep, dependency('jansson')],
  )
else
  command_sources += files('bench.c', 'conform.c', 'conform_topic.c', 'plan.c', 'plan_draw.c', 'plan_kernel.c', 'plan_options.c')
  command_dep = bench_dep
endif
ferry_command = executable('ferry', command_sources, dependencies: command_dep, install: true, install_rpath: program_rpath)
meson.override_find_program('ferry', ferry_command)

install_man(configure_file(input: 'ferry.1.in', output: 'ferry.1', configuration: package_facts))

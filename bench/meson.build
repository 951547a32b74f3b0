bench_needs = [ferry_dep, dependency('jansson'), m_dep]

bench_files = []
foreach algorithm : algorithms
  bench_files += 'algorithms' / algorithm + '.c'
endforeach
configure_file(
  output: 'algorithms.h',
  configuration: {'BENCH_ALGORITHMS(EACH)': 'EACH(' + ') EACH('.join(algorithms) + ')'},
)

# What ferry-bench and `ferry bench` share. It is -O2 in every build type, for its plain loops.
bench_dep = declare_dependency(
  include_directories: '.',
  dependencies: bench_needs,
  link_with: static_library(
    'bench',
    bench_files,
    'case.c',
    'case_text.c',
    'cases.c',
    'data.c',
    'fold_loop.c',
    'folds.c',
    'formulas.c',
    'measure.c',
    'report_json.c',
    'report_text.c',
    'rig.c',
    'rivals/loop.c',
    'run.c',
    'segments.c',
    'sweep.c',
    'terminal.c',
    embed_text.process('reference.cl', 'reference.h', 'job.h', bench_files),
    dependencies: bench_needs,
    override_options: ['optimization=2'],
  ),
)

subdir('banks')
subdir('host')
subdir('rivals')
subdir('native')

bench_main = files('main.c')
ferry_bench = executable(
  'ferry-bench',
  bench_main,
  rival_sources,
  c_args: '-DBENCH_RIVALS=&bench_' + ',&bench_'.join(['loop'] + rivals),
  dependencies: [bench_dep, rival_deps],
)

raw_apis = []
raw_sources = []
raw_deps = []
foreach backend : ['cuda', 'opencl']
  if backend in plugin_recipes
    raw_apis += '&raw_' + backend
    raw_sources += 'raw_' + backend + '.c'
    raw_deps += plugin_recipes[backend]['dependencies']
  endif
endforeach

# It counts allocations by replacing malloc, as sanitizers do.
if raw_apis.length() > 0 and get_option('b_sanitize') == 'none'
  executable(
    'ferry-bench-host',
    ['builds.c', 'calls.c', 'formula.c', 'heap.c', 'main.c', 'timing.c'] + raw_sources,
    c_args: '-DRAW_APIS=' + ','.join(raw_apis),
    dependencies: [bench_dep, threads_dep, dl_dep] + raw_deps,
    export_dynamic: true,
  )
endif

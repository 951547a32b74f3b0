# libFuzzer targets, in a clang build with ASan. Each compiles its reader again, to be guided by it.
if cc.get_id() != 'clang' or not get_option('b_sanitize').contains('address')
  subdir_done()
endif

fuzzed = {}
foreach folder : ['base', 'program/source']
  paths = []
  foreach name : core_files[folder]
    paths += '../../core' / folder / name + '.c'
  endforeach
  fuzzed += {folder: paths}
endforeach

fuzz_include = [core_include, spirv_reader_include]
fuzz_core = static_library(
  'fuzz_core',
  fuzzed['base'] + ['../../core/backend/binary.c', '../../core/program/packing.c'],
  c_args: '-fsanitize=fuzzer-no-link',
  include_directories: fuzz_include,
)

# Each target's other sources, its number of runs, and its seeds.
fuzz_targets = {
  'selector': [files('../../core/backend/selector.c'), 100000, files('seeds/selector.txt')],
  'config': [files('../../core/backend/config.c'), 50000, files('seeds/typed.conf', '../../plugins.conf')],
  'bundle': [files('../../core/program/bundle.c'), 200000, []],
  'cache_entry': [files('../../core/program/cache/entry.c'), 100000, []],
  'source': [[fuzzed['program/source'], embedded], 10000, files('seeds/source.txt')],
  'spirv': [spirv_reader_sources, 50000, has_test_driver ? modules['signatures'] : []],
}
fuzz_deps = [core_deps]
if 'cuda' in plugin_recipes
  fuzz_deps += cuda_headers_dep
  fuzz_targets += {
    'cuda_container': [files('cuda_host.c', '../../backends/cuda/container.c'), 200000, cuda_containers],
    'cuda_signature': [files('cuda_host.c', '../../backends/cuda/signature.c'), 50000, files('seeds/signature.txt')],
  }
endif

run_fuzzer = find_program('run.sh')
foreach name, target : fuzz_targets
  fuzzer = executable(
    'fuzz-' + name,
    [name + '.c', target[0]],
    c_args: '-fsanitize=fuzzer',
    link_args: '-fsanitize=fuzzer',
    link_with: fuzz_core,
    include_directories: fuzz_include,
    dependencies: fuzz_deps,
  )
  test('fuzz-' + name, run_fuzzer, args: [fuzzer, target[1].to_string(), target[2]], suite: 'fuzz', timeout: 0)
endforeach

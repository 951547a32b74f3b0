# Each folder's sources. An algorithm's folder lists its own.
core_files = {
  'base': ['error', 'handle', 'log', 'number', 'print', 'process', 'read_file', 'text', 'types', 'version', 'writer'],
  'backend': ['backend', 'binary', 'config', 'config_path', 'loader', 'selector'],
  'device': ['device', 'event', 'queue', 'retire'],
  'memory': ['block', 'block_index', 'buffer', 'copy', 'image', 'interop', 'memory', 'pool', 'range', 'scratch', 'table'],
  'program/source': ['condition', 'descriptor', 'diagnostics', 'expand', 'expression', 'file', 'flat', 'lexer', 'macro', 'names', 'outline', 'parameters', 'preprocess', 'printf', 'respell', 'rules', 'source', 'splice', 'unit'],
  'program/cache': ['cache', 'entry', 'folder', 'key'],
  'program': ['build', 'bundle', 'kernel', 'packing', 'program'],
  'launch': ['arg', 'args', 'launch', 'local', 'shape'],
  'launch/plan': ['banks', 'budget', 'models', 'tile'],
  'ops': ['arrays', 'pass', 'user_code', 'values', 'variant'],
  'modes/check': ['address', 'channel', 'checker', 'finding', 'guard', 'held', 'instrument', 'launch', 'leaks'],
  'modes/sequence': ['sequence', 'steps', 'uses'],
  'modes/trace': ['file', 'trace'],
  'open': ['backend_compile', 'bundle_create', 'choose', 'exit', 'offline', 'open'],
}

embedded = custom_target(
  output: 'embedded.c',
  depfile: 'embedded.d',
  command: [embed, 'core', '@OUTPUT@', '@DEPFILE@'],
)
core_sources = [embedded]
foreach folder, names : core_files
  foreach name : names
    core_sources += files(folder / name + '.c')
  endforeach
endforeach
foreach algorithm : algorithms
  subdir('ops' / algorithm)
endforeach

core_include = [ferry_include, include_directories('.', '..')]
core_deps = [dependency('jansson'), dependency('libxxhash'), threads_dep, dl_dep, m_dep]

# Sanitizers would need their flags in each program, and ASan refuses libocloc's compiler.
if get_option('b_sanitize') == 'none'
  test(
    'docs',
    program_python,
    args: files('test_docs.py'),
    env: {
      'FERRY': ferry_command.full_path(),
      'LIBFERRY': libferry.full_path(),
      'CC': ' '.join(cc.cmd_array()),
    },
    depends: [plugins, ferry_command],
    suite: 'programs',
    timeout: 600,
    priority: 1,
  )
endif

# scripts/test puts what requirements.txt lists in an environment of its own.
tester = find_program(meson.project_source_root() / '.cache/python/bin/python3', python.full_path())
topics = {'arrays': ['opencl'], 'order': ['opencl'], 'folds': ['opencl'], 'filters': ['opencl'], 'programs': ['opencl']}
foreach topic, others : topics + {'frameworks': []}
  foreach backend : others + ['cuda']
    test(
      'python-@0@-@1@'.format(topic, backend),
      tester,
      args: ['-B', files('test_' + topic + '.py')],
      env: {'PYTHONPATH': meson.current_build_dir() / '..', 'FERRY_BACKEND': backend},
      depends: [plugins, python_package],
      suite: ['python', backend],
      timeout: 600,
    )
  endforeach
endforeach

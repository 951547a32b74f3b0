if 'opencl' not in plugin_recipes
  subdir_done()
endif

oclgrind_check = find_program('check.sh')

# From these topics' kernels the optimiser makes intrinsics that Oclgrind lacks.
as_written = {}
foreach topic : ['formulas', 'reduce', 'scan']
  as_written += {topic: {'OCLGRIND_BUILD_OPTIONS': '-disable-llvm-passes'}}
endforeach

# It takes seconds over each long sort, and these have all the kinds. Bad offsets may race.
chosen = {'sort': ['sort/ragged', 'sort/rows', 'sort/nans', 'sort/keeping_a_few']}

foreach topic : conformance_topics
  test(
    topic + '-oclgrind',
    oclgrind_check,
    args: [conformance, '--level', 'small', chosen.get(topic, topic + '/')],
    env: as_written.get(topic, {}),
    depends: plugins,
    suite: 'oclgrind',
    timeout: 600,
  )
endforeach

# Oclgrind calls itself a GPU.
foreach topic : algorithms
  test(
    topic + '-oclgrind-cpu-forms',
    oclgrind_check,
    args: [conformance, '--level', 'small', chosen.get(topic, topic + '/')],
    env: {'FERRY_TUNING': 'cpu'} + as_written.get(topic, {}),
    depends: plugins,
    suite: 'oclgrind',
    timeout: 600,
  )
endforeach

test(
  'faults-model-oclgrind',
  oclgrind_check,
  args: [faults, 'opencl', 'model/'],
  depends: plugins,
  suite: 'oclgrind',
  timeout: 600,
)

faulty = executable('faulty', 'faulty.c', dependencies: ferry_dep)
foreach fault, finding : {'race': 'data race', 'overrun': 'Invalid write'}
  test(
    'oclgrind-finds-' + fault,
    oclgrind_check,
    args: ['--expect', finding, faulty, fault],
    depends: plugins,
    suite: 'oclgrind',
  )
endforeach

foreach name, example : local_memory_examples
  test(name + '-example-oclgrind', oclgrind_check, args: example, depends: plugins, suite: 'oclgrind', timeout: 600)
endforeach

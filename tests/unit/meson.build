# Each topic is TOPIC.c.
unit_topics = ['cache', 'config', 'device_loss', 'lifetimes', 'loader', 'planner', 'preprocessor', 'refusals', 'selectors', 'variants']
unit_topics += ['addresses', 'backend_compile', 'checked', 'handles', 'log', 'sequences', 'trace']

listed_variants = custom_target(
  output: 'listed_variants.c',
  command: [embed, 'keys', '@OUTPUT@', '@DEPFILE@'],
  depfile: 'listed_variants.d',
)
unit_sources = ['main.c', listed_variants]
foreach topic : unit_topics
  unit_sources += topic + '.c'
endforeach
unit = executable('ferry-unit', unit_sources, dependencies: [harness_dep, fake_dep, dl_dep, dependency('jansson')])
cache_filler = executable('cache-filler', 'cache_filler.c', dependencies: ferry_dep)

foreach topic : unit_topics
  test(topic, unit, depends: cache_filler, args: topic + '/', timeout: 120, suite: 'unit')
endforeach

unit_tests += ['core/archive']
unit_tests += ['core/data', 'core/memory', 'core/numbers', 'core/options', 'core/report', 'core/team']
unit_tests += ['core/saved']

machine = executable(
  'core_machine',
  'test_machine.c',
  link_args: '-Wl,--wrap=open64,--wrap=time,--wrap=sched_getaffinity',
  dependencies: check_dep,
)
test('core_machine', machine, suite: 'core')

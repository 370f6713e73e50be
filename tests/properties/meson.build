trial_dep = declare_dependency(
  link_with: static_library('trial', 'draw.c', 'trial.c', dependencies: check_dep),
  dependencies: check_dep,
)

libraries = {'calls': [], 'fit': []}
if is_variable('librogsure_signal')
  libraries += {'signal': librogsure_signal.get_static_lib()}
endif

foreach name, library : libraries
  program = executable('properties_' + name, 'test_@0@.c'.format(name), link_with: library, dependencies: trial_dep)
  test('properties_' + name, program, suite: 'properties', timeout: 600)
endforeach

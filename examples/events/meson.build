sky_dep = declare_dependency(
  link_with: static_library('sky', 'sky.c', 'trial.c', dependencies: [rogsure_dep.partial_dependency(includes: true), libm]),
  include_directories: '.',
)
executable('orbit', 'orbit.c', dependencies: [sky_dep, rogsure_dep])
test('toy', executable('toy', 'toy.c', dependencies: [rogsure_dep, libm]), suite: 'examples')

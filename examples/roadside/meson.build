road_dep = declare_dependency(
  link_with: static_library('road', 'fleet.c', 'magnetic.c', 'sound.c'),
  include_directories: '.',
  dependencies: libm,
)

sndfile = dependency('sndfile', required: get_option('examples'))
if sndfile.found()
  roadside_simulate = executable('simulate', 'simulate.c', dependencies: [road_dep, sndfile])
endif

roadside_study = executable(
  'study',
  'samples.c',
  'study.c',
  'tables.c',
  'trial.c',
  dependencies: [rogsure_dep, libm],
)

executable('write_sensors', 'write_sensors.c')

test('cluster', executable('cluster', 'cluster.c', dependencies: rogsure_dep), suite: 'examples')
if add_languages('cpp', native: false, required: false)
  test('classify', executable('classify', 'classify.cpp', dependencies: rogsure_dep), suite: 'examples')
endif

test('cluster', executable('cluster', 'cluster.c', dependencies: rogsure_dep), suite: 'examples')
test('correlate', executable('correlate', 'correlate.c', dependencies: rogsure_dep), suite: 'examples')
if add_languages('cpp', native: false, required: false)
  test('classify', executable('classify', 'classify.cpp', dependencies: rogsure_dep), suite: 'examples')
endif

mpi = dependency('ompi-c', required: false)
if mpi.found()
  cluster_mpi = executable('cluster_mpi', 'cluster_mpi.c', dependencies: [rogsure_dep, mpi.as_system()])
endif

subdir('events')
subdir('roadside')

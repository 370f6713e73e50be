sources += files('build.c', 'labelled.c', 'predictor.c', 'storage.c', 'uos.c')
kernel_sources += files('scores.c', 'subspace.c')

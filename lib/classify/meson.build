sources += files('build.c', 'labelled.c', 'landmarks.c', 'mend.c', 'predictor.c', 'storage.c', 'uos.c')
kernel_sources += files('mend_kernel.c', 'scores.c', 'subspace.c')

sources += files('robust_ssc.c')
sources += files('affine.c', 'dantzig.c', 'programs.c')
kernel_sources += files('simplex_kernel.c')

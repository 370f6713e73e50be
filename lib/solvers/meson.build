sources += files('admm.c')
kernel_sources += files('proximal.c')
sources += files('coefficients.c', 'working_set.c')
kernel_sources += files('group_lasso_kernel.c')

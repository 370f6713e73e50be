sources += files('admm.c', 'block_solver.c', 'coefficients.c', 'search.c', 'working_set.c')
kernel_sources += files('group_lasso_kernel.c', 'proximal.c')

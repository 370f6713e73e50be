sources += files('admm.c', 'driver.c', 'search.c', 'working_set.c')
kernel_sources += files('group_lasso_kernel.c', 'proximal.c')

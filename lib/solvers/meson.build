sources += files('admm.c')
kernel_sources += files('proximal.c')

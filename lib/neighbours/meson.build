sources += files('nearest.c', 'products.c')
kernel_sources += files('scan_kernel.c')

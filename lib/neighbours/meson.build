sources += files('absent.c', 'nearest.c', 'products.c')
kernel_sources += files('scan_kernel.c')

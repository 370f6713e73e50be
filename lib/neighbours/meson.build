sources += files('absent.c', 'nearest.c', 'pools.c', 'products.c')
kernel_sources += files('scan_kernel.c')

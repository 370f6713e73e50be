sources += files('absent.c', 'cells.c', 'nearest.c', 'products.c')
kernel_sources += files('products_kernel.c', 'scan_kernel.c')

sources += files('kmeans.c', 'seeding.c')
kernel_sources += files('kernels.c')

sources += files('baselines.c', 'gmm.c', 'hca.c', 'kmeans.c', 'pca.c', 'seeding.c', 'spanning.c')
sources += files('stream.c')
kernel_sources += files('kernels.c')

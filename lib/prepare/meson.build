sources += files('categories.c', 'chance.c', 'collisions.c', 'completion.c', 'extremes.c', 'gross.c', 'gross_probe.c', 'marks.c', 'noise.c', 'order.c', 'prepare.c', 'scaling.c', 'survey.c', 'transfer.c')
kernel_sources += files('hash_kernel.c', 'moments_kernel.c', 'row_kernels.c')

sources += files('wavelet.c')
kernel_sources += files('wavelet_kernel.c')

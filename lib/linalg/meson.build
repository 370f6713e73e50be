sources += files(
  'adjacency.c',
  'blas.c',
  'components.c',
  'edges.c',
  'eigen.c',
  'gate.c',
  'kernel.c',
  'lapack.c',
  'ritz.c',
  'sparse.c',
  'vendor.c',
)
sources += files('centred.c', 'pca.c')
kernel_sources += files('block_product.c', 'orthonormal.c')
kernel_sources += files('tridiagonal.c')
kernel_sources += files('sparse_kernel.c')

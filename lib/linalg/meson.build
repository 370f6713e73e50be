sources += files(
  'blas.c',
  'lapack.c',
  'sparse.c',
)
sources += files('centred.c', 'pca.c')

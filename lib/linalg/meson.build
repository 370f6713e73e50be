sources += files(
  'blas.c',
  'lapack.c',
  'sparse.c',
)

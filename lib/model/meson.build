sources += files(
  'coefficients.c',
  'dictionary.c',
  'dictionary_cluster.c',
  'fit.c',
  'model.c',
  'outliers.c',
  'recover.c',
  'restore.c',
)

sources += files(
  'coefficients.c',
  'dictionary.c',
  'dictionary_cluster.c',
  'direct.c',
  'fit.c',
  'model.c',
  'outliers.c',
  'recover.c',
  'repair_recluster.c',
  'restore.c',
)

sources += files('recover.c', 'recover_clusters.c', 'repair.c', 'repair_recluster.c', 'repair_trial.c')
sources += files(
  'blobs.c',
  'candidate.c',
  'centres.c',
  'choose.c',
  'cloud.c',
  'coefficients.c',
  'dictionary.c',
  'dictionary_cluster.c',
  'direct.c',
  'evidence.c',
  'fit.c',
  'geometry.c',
  'model.c',
  'outliers.c',
  'restore.c',
)

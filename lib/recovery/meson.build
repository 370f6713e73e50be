sources += files(
  'repair.c',
  'repair_trial.c',
  'robust_pca.c',
  'robust_pca_lines.c',
  'splits.c',
)

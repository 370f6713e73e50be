sources += files(
  'repair.c',
  'repair_trial.c',
  'robust_pca.c',
  'robust_pca_lines.c',
  'robust_pca_sketch.c',
  'splits.c',
)

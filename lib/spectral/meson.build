sources += files(
  'affinity.c',
  'assign.c',
  'embed.c',
  'fusion.c',
  'label.c',
  'quality.c',
  'refine.c',
  'spectral.c',
)
kernel_sources += files('pivots.c')

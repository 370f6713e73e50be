sources += files(
  'candidate.c',
  'chains.c',
  'cloud.c',
  'evidence.c',
  'geometry.c',
  'graphs.c',
  'likelihood.c',
  'linkage.c',
  'repair.c',
  'rivals.c',
  'select.c',
  'separation.c',
  'table.c',
)
kernel_sources += files('linkage_kernel.c')

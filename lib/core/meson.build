sources += files(
  'archive.c',
  'archive_file.c',
  'config.c',
  'context.c',
  'data.c',
  'error.c',
  'heading.c',
  'machine.c',
  'memory.c',
  'names.c',
  'numbers.c',
  'options.c',
  'report.c',
  'saved.c',
  'team.c',
  'version.c',
)
kernel_sources += files('data_kernel.c')

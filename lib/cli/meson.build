subdir('features')

libcsv = cc.find_library('csv', has_headers: 'csv.h', required: command_feature)
if not libcsv.found()
  subdir_done()
endif

libarchive = dependency('libarchive', required: command_feature)
if not libarchive.found()
  subdir_done()
endif

libpng = dependency('libpng', required: command_feature)
if not libpng.found()
  subdir_done()
endif
subdir('page')

matio = dependency('matio', required: false)
zlib = dependency('zlib', required: false)
reads_mat = matio.found() and zlib.found()
if reads_mat and cc.has_function('H5Tregister', prefix: '#include <hdf5.h>', dependencies: matio)
  matio = declare_dependency(dependencies: matio, compile_args: '-DCLI_HAS_HDF5')
endif

# Linked statically, so that it runs from any prefix. It sees only the public headers.
rogsure_command = executable(
  'rogsure',
  'arguments.c',
  'array.c',
  'classes.c',
  'events/columns.c',
  'events/commands.c',
  'events/fusion.c',
  'events/verdicts.c',
  'fail.c',
  'fit.c',
  'flags.c',
  'formats.c',
  'help.c',
  'info.c',
  'info_inputs.c',
  'input.c',
  'input_align.c',
  'input_classes.c',
  'input_data.c',
  'input_join.c',
  'input_rows.c',
  'load.c',
  'm2cc.c',
  'main.c',
  'mat.c',
  reads_mat ? ['mat_file.c', 'mat_walk.c'] : 'mat_absent.c',
  'npy.c',
  'npz.c',
  'options.c',
  'output.c',
  'output_check.c',
  'predict.c',
  'progress.c',
  'recode.c',
  'result.c',
  'saved.c',
  'table.c',
  'table_cell.c',
  'table_columns.c',
  'table_header.c',
  'table_kind.c',
  'table_labels.c',
  'table_long.c',
  'table_model.c',
  'table_roles.c',
  'table_rows.c',
  'table_shape.c',
  'table_split.c',
  'table_view.c',
  'texts.c',
  'view_names.c',
  'wavelets.c',
  'workspace.c',
  page_sources,
  include_directories: public_includes,
  link_with: librogsure.get_static_lib(),
  dependencies: [features_dep, libarchive, libcsv, libm, libpng, matio, zlib],
  install: true,
)

# The man page is made from --help, so the flags are listed once.
help2man = find_program('help2man', required: false)
if help2man.found() and meson.can_run_host_binaries()
  custom_target(
    input: 'rogsure.h2m',
    output: 'rogsure.1',
    command: [help2man, '--no-info', '--include=@INPUT@', '--output=@OUTPUT@', rogsure_command],
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif

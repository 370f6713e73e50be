libcsv = cc.find_library('csv', has_headers: 'csv.h', required: command_feature)
if not libcsv.found()
  subdir_done()
endif

# Linked statically, so that it runs from any prefix. It sees only the public headers.
rogsure_command = executable(
  'rogsure',
  'arguments.c',
  'fail.c',
  'fit.c',
  'input.c',
  'main.c',
  'npy.c',
  'options.c',
  'predict.c',
  'result.c',
  'table.c',
  include_directories: public_includes,
  link_with: librogsure.get_static_lib(),
  dependencies: [libcsv, libm],
  install: true,
)

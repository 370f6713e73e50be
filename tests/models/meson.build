kinds_dep = declare_dependency(
  link_with: static_library('kinds', 'kinds.c', dependencies: check_dep),
  dependencies: check_dep,
)
executable('models_make', 'make.c', dependencies: kinds_dep)

program = executable(
  'models_files',
  'test_files.c',
  c_args: '-DMODELS_FOLDER="@0@"'.format(meson.current_source_dir()),
  dependencies: kinds_dep,
)
test('models_files', program, suite: 'models', timeout: 600)

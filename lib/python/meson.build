interpreter = import('python').find_installation(pure: false)
package_dir = interpreter.get_install_dir() / 'rogsure'

libraries = [librogsure.get_static_lib(), librogsure_signal.get_static_lib()]
signatures = custom_target(
  output: 'signatures.c',
  command: [interpreter, files('signatures.py'), meson.project_source_root() / 'include/rogsure'],
  capture: true,
  depends: libraries, # which change whenever a header does
)

# The package carries its own copy of the library, since a wheel cannot hold the soname's links.
shared_module(
  'rogsure-python',
  'cancel.c',
  signatures,
  recording_sources,
  files('../cli/table_cell.c', '../cli/table_kind.c'),
  link_whole: libraries,
  dependencies: libm,
  include_directories: public_includes,
  name_suffix: 'so',
  install: true,
  install_dir: package_dir,
  install_tag: 'python-runtime',
)

install_subdir(
  'rogsure',
  install_dir: interpreter.get_install_dir(),
  exclude_directories: '__pycache__',
  install_tag: 'python-runtime',
)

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
  link_whole: libraries,
  dependencies: libm,
  include_directories: public_includes,
  name_suffix: 'so',
  install: true,
  install_dir: package_dir,
  install_tag: 'python-runtime',
)

interpreter.install_sources(
  'rogsure/__init__.py',
  'rogsure/_base.py',
  'rogsure/_config.py',
  'rogsure/_data.py',
  'rogsure/_estimators.py',
  'rogsure/_events.py',
  'rogsure/_library.py',
  'rogsure/_m2cc.py',
  'rogsure/_model.py',
  'rogsure/_recordings.py',
  'rogsure/_report.py',
  'rogsure/_saved.py',
  'rogsure/_scenario.py',
  'rogsure/_steps.py',
  'rogsure/_stream.py',
  'rogsure/_svm.py',
  'rogsure/_uos.py',
  'rogsure/features.py',
  'rogsure/metrics.py',
  'rogsure/py.typed',
  subdir: 'rogsure',
)

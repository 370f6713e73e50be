kissfft = dependency('kissfft-float', required: signal_feature)
if not kissfft.found()
  subdir_done()
endif

# This folder comes first, so that the core's option code reads the options.def here.
signal_includes = [include_directories('.'), private_includes]
signal_args = ['-include', meson.current_source_dir() / 'names.h']

signal_kernels = []
foreach name, flags : instruction_sets
  signal_kernels += static_library(
    'signal_kernels_' + name,
    'kernels.c',
    c_args: flags + ['-DRGS_ISA_SUFFIX=_' + name, '-ffp-contract=fast'],
    include_directories: signal_includes,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ).extract_all_objects(recursive: false)
endforeach

signal_script = meson.current_source_dir() / 'rogsure-signal.map'
librogsure_signal = both_libraries(
  'rogsure-signal',
  files('audio.c', 'event.c', 'mel.c', 'mfcc.c', 'recording.c', 'resample.c', 'series.c', 'settings.c'),
  files('../core/config.c', '../core/error.c', '../core/machine.c', '../core/memory.c', '../core/numbers.c', '../core/options.c'),
  objects: signal_kernels,
  c_args: signal_args,
  include_directories: signal_includes,
  dependencies: [kissfft, libm],
  gnu_symbol_visibility: 'hidden',
  link_args: host_machine.system() == 'darwin' ? [] : '-Wl,--version-script=' + signal_script,
  link_depends: signal_script,
  version: abi_version + '.0.0',
  install: true,
)

rogsure_signal_dep = declare_dependency(
  link_with: static ? librogsure_signal.get_static_lib() : librogsure_signal.get_shared_lib(),
  include_directories: public_includes,
)
meson.override_dependency('rogsure-signal', rogsure_signal_dep)

import('pkgconfig').generate(
  librogsure_signal,
  name: 'rogsure-signal',
  description: 'Features from raw audio and magnetometer recordings',
)

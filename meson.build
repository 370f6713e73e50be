project(
  'librogsure',
  'c',
  version: '0.1.0',
  license: 'BSD-3-Clause',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'default_library=both'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wvla',
    '-Wformat=2',
    '-Wno-unused-parameter', # callbacks and tasks have fixed signatures
    '-Wno-pass-failed', # Clang warns of each loop hint that it does not take
    '-fopenmp-simd', # the loop hints only; no OpenMP runtime
    '-fno-math-errno',
    '-fno-trapping-math',
  ),
  language: 'c',
)

subdir('include')
subdir('lib')
subdir('pkgconfig')

# A parent project gets only the library, unless it asks for more.
signal_feature = get_option('signal').disable_auto_if(meson.is_subproject())
subdir('lib/signal')
command_feature = get_option('command').disable_auto_if(meson.is_subproject())
subdir('lib/cli')
if get_option('python')
  subdir('lib/python')
endif
if get_option('examples').disable_auto_if(meson.is_subproject()).allowed()
  subdir('examples')
endif
if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
endif
if get_option('benchmarks').require(
  is_variable('datasets_dep'),
  error_message: 'the benchmarks need the tests',
).allowed()
  subdir('bench')
endif

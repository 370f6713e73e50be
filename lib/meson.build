blas = dependency('', required: false)
foreach name : get_option('blas')
  candidate = dependency(name, required: false, method: 'pkg-config')
  if candidate.found() and cc.has_function(
    'cblas_dgemm',
    prefix: '#include <cblas.h>',
    dependencies: candidate,
  )
    blas = candidate
    break
  endif
endforeach
if not blas.found()
  error('No CBLAS among @0@: install OpenBLAS, or name yours with -Dblas='.format(get_option('blas')))
endif

libm = cc.find_library('m', required: false)
library_dependencies = [blas, libm, dependency('threads')]
if not cc.has_function('dlatrd_', dependencies: blas) # LAPACKE does not wrap this one
  library_dependencies = [dependency('lapack')] + library_dependencies
endif
if not cc.has_function('LAPACKE_dsyevr_work', dependencies: blas)
  library_dependencies = [dependency('lapacke')] + library_dependencies
endif
if host_machine.system() == 'darwin' # the weak references of linalg/vendor.c may stay undefined
  library_dependencies += declare_dependency(link_args: '-Wl,-undefined,dynamic_lookup')
endif

# Each module adds to these. A module uses only those before it.
sources = []
kernel_sources = [] # compiled once per instruction set: see core/isa.h
subdir('core')
subdir('join')
subdir('linalg')
subdir('inputs')
subdir('metrics')
subdir('baselines')
subdir('prepare')
subdir('neighbours')
subdir('solvers')
subdir('recovery')
subdir('methods')
subdir('spectral')
subdir('classify')
subdir('selection')
subdir('model')
subdir('m2cc')
subdir('events')

private_includes = [public_includes, include_directories('.')]

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mfma']
  avx512 = ['-mavx512f', '-mavx512vl', '-mavx512dq', '-mavx512bw', '-mprefer-vector-width=512']
  instruction_sets += {'avx2': avx2, 'avx512': avx2 + avx512}
endif
kernels = []
foreach name, flags : instruction_sets
  kernels += static_library(
    'kernels_' + name,
    kernel_sources,
    c_args: flags + ['-DRGS_ISA_SUFFIX=_' + name, '-ffp-contract=fast'],
    include_directories: private_includes,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ).extract_all_objects(recursive: false)
endforeach

version_script = meson.current_source_dir() / 'rogsure.map'
abi_version = cc.get_define(
  'ROGSURE_ABI_VERSION',
  prefix: '#include <rogsure/base.h>',
  include_directories: public_includes,
)
librogsure = both_libraries(
  'rogsure',
  sources,
  objects: kernels,
  c_args: '-DRGS_VERSION="@0@"'.format(meson.project_version()),
  include_directories: private_includes,
  dependencies: library_dependencies,
  gnu_symbol_visibility: 'hidden',
  link_args: host_machine.system() == 'darwin' ? [] : '-Wl,--version-script=' + version_script,
  link_depends: version_script,
  version: abi_version + '.0.0',
  install: true,
)

static = get_option('default_library') == 'static'
rogsure_dep = declare_dependency(
  link_with: static ? librogsure.get_static_lib() : librogsure.get_shared_lib(),
  include_directories: public_includes,
)
meson.override_dependency('rogsure', rogsure_dep)

# For tests and benchmarks, which also call hidden functions.
internal_dep = declare_dependency(
  link_with: librogsure.get_static_lib(),
  include_directories: private_includes,
  dependencies: library_dependencies,
)

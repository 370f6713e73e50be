# A fully static LAPACK needs libquadmath, which its own .pc omits. Our private libraries come
# before it on the link line, so the symbol has to be asked for by name.
quadmath = cc.find_library('quadmath', required: false)
static_flags = quadmath.found() ? ['-Wl,-u,quadmath_snprintf', '-lquadmath'] : []

# The weak references of lib/linalg/vendor.c take nothing from a static OpenBLAS by themselves.
if cc.has_function('openblas_get_parallel', dependencies: blas)
  static_flags += '-Wl,-u,openblas_get_config,-u,openblas_get_parallel'
endif

import('pkgconfig').generate(
  librogsure,
  name: 'rogsure',
  description: 'Multi-sensor data fusion by robust group subspace recovery',
  libraries_private: static_flags,
)

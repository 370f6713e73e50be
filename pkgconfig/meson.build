# A fully static LAPACK needs libquadmath, which its own .pc omits. Our private libraries come
# before it on the link line, so the symbol has to be asked for by name.
quadmath = cc.find_library('quadmath', required: false)

import('pkgconfig').generate(
  librogsure,
  name: 'rogsure',
  description: 'Multi-sensor data fusion by robust group subspace recovery',
  libraries_private: quadmath.found() ? ['-Wl,-u,quadmath_snprintf', '-lquadmath'] : [],
)

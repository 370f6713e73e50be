unit_tests += ['linalg/blas', 'linalg/lapack', 'linalg/sparse']

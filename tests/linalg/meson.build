unit_tests += ['linalg/blas', 'linalg/lapack', 'linalg/sparse']
unit_tests += ['linalg/eigen', 'linalg/kernel', 'linalg/sketch']

unit_tests += ['linalg/blas', 'linalg/lapack', 'linalg/sparse']
unit_tests += ['linalg/eigen', 'linalg/gate', 'linalg/kernel', 'linalg/sketch']

unit_tests += ['solvers/admm']

unit_tests += ['solvers/admm']
unit_tests += ['solvers/robust_pca']
unit_tests += 'solvers/working_set'

unit_tests += ['solvers/admm']
unit_tests += ['solvers/robust_pca']

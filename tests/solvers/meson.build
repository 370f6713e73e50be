unit_tests += ['solvers/admm', 'solvers/working_set']

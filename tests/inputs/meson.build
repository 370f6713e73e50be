unit_tests += ['inputs/categories', 'inputs/matching', 'inputs/misfit']

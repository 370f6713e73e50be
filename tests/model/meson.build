unit_tests += ['model/repair']

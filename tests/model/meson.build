unit_tests += ['model/repair']
unit_tests += 'model/fit'

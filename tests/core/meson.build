unit_tests += ['core/archive']

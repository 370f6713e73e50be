unit_tests += ['limits/sizes']

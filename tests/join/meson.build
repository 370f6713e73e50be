unit_tests += ['join/join']

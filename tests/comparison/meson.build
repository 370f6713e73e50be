unit_tests += ['comparison/objectives']

unit_tests += ['comparison/accuracy', 'comparison/methods', 'comparison/objectives']

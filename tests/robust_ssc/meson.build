unit_tests += ['robust_ssc/programs']

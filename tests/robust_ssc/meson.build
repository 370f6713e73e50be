unit_tests += ['robust_ssc/programs', 'robust_ssc/two_step']

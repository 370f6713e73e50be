unit_tests += ['recovery/robust_pca']

unit_tests += ['baselines/axes', 'baselines/kmeans', 'baselines/methods', 'baselines/pca']

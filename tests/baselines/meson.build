unit_tests += ['baselines/axes', 'baselines/kmeans']

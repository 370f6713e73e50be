unit_tests += ['spectral/cut', 'spectral/graph']

unit_tests += ['m2cc/wavelet']
unit_tests += ['m2cc/calls', 'm2cc/reference', 'm2cc/routes']

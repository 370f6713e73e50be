unit_tests += ['m2cc/wavelet']
unit_tests += ['m2cc/reference']

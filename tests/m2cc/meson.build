unit_tests += ['m2cc/wavelet']

unit_tests += ['metrics/metrics']

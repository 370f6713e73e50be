unit_tests += ['prepare/gross']

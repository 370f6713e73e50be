unit_tests += ['prepare/gross', 'prepare/rows']

unit_tests += ['prepare/categories', 'prepare/gross', 'prepare/rows']

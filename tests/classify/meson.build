unit_tests += ['classify/damage', 'classify/fitted', 'classify/uos']

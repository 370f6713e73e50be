unit_tests += ['classify/damage', 'classify/fitted', 'classify/landmarks', 'classify/uos']

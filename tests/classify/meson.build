unit_tests += ['classify/fitted', 'classify/uos']

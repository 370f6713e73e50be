unit_tests += ['classify/uos']

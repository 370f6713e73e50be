unit_tests += ['abi/enumerations']

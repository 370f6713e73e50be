unit_tests += ['neighbours/nearest', 'neighbours/products']

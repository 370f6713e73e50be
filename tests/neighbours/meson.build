unit_tests += 'neighbours/nearest'

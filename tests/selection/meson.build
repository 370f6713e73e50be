unit_tests += ['selection/accuracy', 'selection/proposals', 'selection/separation']

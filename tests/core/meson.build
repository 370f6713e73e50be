unit_tests += ['core/archive']
unit_tests += ['core/data', 'core/memory', 'core/numbers', 'core/options', 'core/report', 'core/team']
unit_tests += ['core/saved']

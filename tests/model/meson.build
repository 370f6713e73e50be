unit_tests += ['model/repair']
unit_tests += 'model/fit'
unit_tests += ['model/recover', 'model/spikes']

unit_tests += [
  'model/accuracy',
  'model/fit',
  'model/recover',
  'model/repair',
  'model/robustness',
  'model/spikes',
]

unit_tests += [
  'model/accuracy',
  'model/dictionary',
  'model/fit',
  'model/recover',
  'model/repair',
  'model/robustness',
  'model/scale',
  'model/sparse_views',
  'model/spikes',
]

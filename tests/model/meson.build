unit_tests += [
  'model/dictionary',
  'model/fit',
  'model/recover',
  'model/repair',
  'model/robustness',
  'model/scale',
  'model/signal_kept',
  'model/sparse_views',
  'model/spikes',
]

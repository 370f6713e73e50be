unit_tests += [
  'methods/comparison/accuracy',
  'methods/comparison/methods',
  'methods/comparison/objectives',
  'methods/robust_ssc/programs',
  'methods/robust_ssc/two_step',
]

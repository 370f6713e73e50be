unit_tests += ['events/hidden', 'events/learner', 'events/svm']

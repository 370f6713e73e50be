unit_tests += ['events/hidden', 'events/learner', 'events/svm']
unit_tests += ['events/events', 'events/scenario']

# Learning
sources += files('calibrate.c', 'classifier.c', 'hidden.c', 'inference.c', 'learner.c')
sources += files('minimise.c', 'pooling.c', 'readings.c', 'recovery.c', 'svm.c', 'svm_calls.c')
kernel_sources += files('hidden_kernel.c', 'svm_kernel.c')

# Scenarios and their fusion
sources += files('association.c', 'diagram.c', 'events.c', 'fuse.c', 'parser.c', 'parser_features.c')
sources += files('parser_objects.c', 'pieces.c', 'scenario.c', 'storage.c', 'tokens.c')

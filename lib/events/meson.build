# Learning
sources += files('calibrate.c', 'classifier.c', 'hidden.c', 'inference.c', 'learner.c')
sources += files('minimise.c', 'pooling.c', 'readings.c', 'recovery.c', 'svm.c', 'svm_calls.c')
kernel_sources += files('svm_kernel.c')

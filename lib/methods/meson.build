sources += files('bisparse.c', 'methods.c', 'rogsure/rogsure.c', 'rosure/rosure.c')
subdir('comparison')
subdir('robust_ssc')

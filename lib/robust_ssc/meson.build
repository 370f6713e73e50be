sources += files('robust_ssc.c')

sources += files('gross.c')

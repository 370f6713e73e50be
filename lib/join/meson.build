sources += files('join.c', 'match.c')

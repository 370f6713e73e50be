sources += files('contingency.c', 'matching.c', 'scores.c')

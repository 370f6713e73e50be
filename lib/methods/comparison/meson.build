sources += files('comparison.c', 'constrained.c', 'dense.c', 'gram.c', 'lasso.c', 'low_rank.c', 'squared.c')

sources += files('recover_clusters.c', 'repair.c')

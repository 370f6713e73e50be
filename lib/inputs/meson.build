sources += files('check.c', 'draw.c', 'inputs.c', 'match.c', 'profile.c', 'transfer.c')

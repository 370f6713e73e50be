/* MATLAB's .mat files. */
#ifndef CLI_MAT_H
#define CLI_MAT_H

#include "workspace.h"

/* Takes over the bytes. */
workspace mat_unpack(file source);

/* What a walk over the variables of a version 5 file shows. */
typedef struct mat_outline {
    const char *damage; /* or NULL */
    size_t contents;    /* their bytes, once inflated */
    int64_t variables;  /* without a last one that holds the insides of objects */
    texts objects;      /* the names of strings, tables and the like, which matio does not give */
} mat_outline;

/* matio neither checks the checksums nor always notices that a file is cut short. */
mat_outline mat_walk(const file *source);

#endif

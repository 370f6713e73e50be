/* A simplex method for the linear program of one sample, with r = A x - target:
 *
 *     boxed:   min  penalty |x|_1 - gain'x   subject to |r_j| <= 1
 *     affine:  min  penalty |x|_1 + |r|_1    subject to r_j = 0 in the last row, which is all ones
 *
 * At a vertex, as many rows are tight as atoms (columns of A) are in use. Only that square block is
 * inverted, so a step with s atoms costs O(s (atoms + rows)). */
#ifndef RGS_METHODS_ROBUST_SSC_SIMPLEX_H
#define RGS_METHODS_ROBUST_SSC_SIMPLEX_H

#include <stdbool.h>

#include "core/isa.h"
#include "core/matrix.h"
#include "core/numbers.h"

typedef struct rgs_program {
    rgs_matrix by_atom, by_row; /* A' and A; a boxed program's A is symmetric */
    const double *gain;         /* NULL if affine */
    double penalty;
    int64_t self;  /* an atom that stays unused. Affine: it is the target. Boxed: its row is free,
                      and the target is 0. */
    int64_t steps; /* at most */
} rgs_program;

/* Where the objective bends along an edge: a row meets its bound, or an atom in use meets 0. */
typedef struct rgs_bend {
    double distance;
    int64_t place; /* the row, or ~p for the atom used[p] */
} rgs_bend;

/* Workspace, which serves one program after another. */
typedef struct rgs_simplex {
    int64_t size, capacity;
    int32_t *used, *tight; /* `size` atoms and rows */
    double *x, *sign;      /* per atom in use */
    double *dual;          /* per tight row */
    double *edges; /* capacity x capacity: row q is the change in x that moves only tight[q] */
    double *work;  /* capacity */
    double *base, *slope;    /* per atom: the loss's gradient without and with the tight rows */
    double *residual, *rate; /* per row: r, and its change along the edge */
    double *side;            /* per row: the sign of r where that is a corner's side; 0 if tight */
    double *cost;            /* per atom: its penalty */
    rgs_bend *bends;
    int64_t steps; /* taken by the last program */
} rgs_simplex;

static inline int64_t rgs_simplex_capacity(int64_t atoms, int64_t rows)
{
    return RGS_MIN(atoms, rows) + 1;
}

/* Writes the nonzero coefficients to `b`, which has a zero for each atom: x if affine, and
 * otherwise the rows' multipliers. Returns whether they are optimal. */
RGS_DECLARE_KERNEL(bool, rgs_simplex_solve,
                   (const rgs_program *program, rgs_simplex *s, double *b));

#endif

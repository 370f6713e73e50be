/* The scan: for a block of samples at once, the atoms most correlated with what is left of each. */
#ifndef RGS_NEIGHBOURS_SCAN_H
#define RGS_NEIGHBOURS_SCAN_H

#include "neighbours/products.h"

/* Queries and atoms handled at a time, and the distance between the rows of such a tile. */
enum { RGS_SCAN_BLOCK = 96, RGS_SCAN_TILE = 576, RGS_SCAN_ROW = RGS_SCAN_TILE + 16 };

/* An atom's score, from its correlation g_t with the residual in each view. */
typedef enum rgs_score {
    RGS_SCORE_SIGNED,   /* sum_t max(|g_t| - margin, 0)^2 */
    RGS_SCORE_POSITIVE, /* sum_t max(g_t - margin, 0)^2 */
    RGS_SCORE_SUM       /* sum_t g_t */
} rgs_score;

typedef struct rgs_query {
    int32_t sample;
    /* The residual is the sample less this combination of atoms, none of which is found again. */
    int64_t size, capacity;
    int32_t *members;
    float *weights;  /* views x capacity */
    float *residual; /* the views side by side; not used while `size` is 0 */
    float margin;
    /* In: at most `wanted` >= 1 atoms that score above `floor`. Out: `found` of them, unordered.
     * `found` starts at 0. */
    float floor;
    int64_t wanted, found;
    double *hits; /* room for rgs_hit_capacity(wanted) */
} rgs_query;

static inline int64_t rgs_hit_capacity(int64_t wanted)
{
    return 2 * wanted + RGS_PADDING;
}

/* A hit is the negated score as a double, with the atom in the low bits that a float leaves unused
 * (and one more). So sorting hits as numbers puts the best first, and there are no ties. */
typedef union rgs_hit {
    double key;
    uint64_t bits;
} rgs_hit;
enum { RGS_HIT_ATOM_MASK = (1 << 30) - 1 };

static inline double rgs_make_hit(float score, int64_t atom)
{
    rgs_hit hit = {-(double)score};
    hit.bits = (hit.bits & ~(uint64_t)RGS_HIT_ATOM_MASK) | (uint64_t)atom;
    return hit.key;
}

static inline int32_t rgs_hit_atom(double hit)
{
    return (int32_t)((rgs_hit){hit}.bits & RGS_HIT_ATOM_MASK);
}

static inline float rgs_hit_score(double hit)
{
    return (float)-(rgs_hit){.bits = (rgs_hit){hit}.bits & ~(uint64_t)RGS_HIT_ATOM_MASK}.key;
}

/* Drops all hits but the wanted ones. */
RGS_DECLARE_KERNEL(void, rgs_keep_best, (rgs_query * query));

/* Forgets the hits, and forms the residual for the members and weights as they now are. */
RGS_DECLARE_KERNEL(void, rgs_renew_query, (const rgs_products *products, rgs_query *query));

/* The atom at each place, and the place of each atom. Both are NULL for the atoms' own order, which
 * stored Gram matrices need. */
typedef struct rgs_places {
    const int32_t *atom, *place;
} rgs_places;

typedef struct rgs_stretch {
    int64_t first, end; /* places */
    rgs_places order;
} rgs_stretch;

/* Floats of scratch space for a scan. */
static inline int64_t rgs_scan_scratch(const rgs_products *products)
{
    return RGS_WIDEST_PANEL * (products->stride + RGS_SCAN_ROW) + RGS_SCAN_ROW;
}

/* Adds to the queries' hits from a stretch of atoms. rgs_keep_best follows the last stretch. */
RGS_DECLARE_KERNEL(void, rgs_scan_stretch,
                   (const rgs_products *products, rgs_score score, rgs_stretch stretch,
                    rgs_query *const *queries, int64_t count, float *scratch));

/* A whole scan, of the atoms first..end-1. */
static inline void rgs_scan(rgs_isa isa, const rgs_products *products, rgs_score score,
                            int64_t first, int64_t end, rgs_query *const *queries, int64_t count,
                            float *scratch)
{
    RGS_DISPATCH(isa, rgs_scan_stretch)
    (products, score, (rgs_stretch){.first = first, .end = end}, queries, count, scratch);
    for (int64_t q = 0; q < count; q++)
        RGS_DISPATCH(isa, rgs_keep_best)(queries[q]);
}

#endif

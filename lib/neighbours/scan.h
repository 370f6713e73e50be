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
    float *weights; /* views x capacity */
    float margin;
    /* In: at most `wanted` >= 1 atoms that score above `floor`. Out: `found` of them, unordered. */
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

static inline int32_t rgs_hit_atom(double hit)
{
    return (int32_t)((rgs_hit){hit}.bits & RGS_HIT_ATOM_MASK);
}

static inline float rgs_hit_score(double hit)
{
    return (float)-(rgs_hit){.bits = (rgs_hit){hit}.bits & ~(uint64_t)RGS_HIT_ATOM_MASK}.key;
}

/* Floats of scratch space for a scan. */
static inline int64_t rgs_scan_scratch(const rgs_products *products)
{
    return RGS_SCAN_BLOCK * (products->stride + 2 * RGS_SCAN_ROW);
}

/* Scans the atoms first..end-1 for up to RGS_SCAN_BLOCK queries. */
RGS_DECLARE_KERNEL(void, rgs_scan,
                   (const rgs_products *products, rgs_score score, int64_t first, int64_t end,
                    rgs_query *const *queries, int64_t count, float *scratch));

#endif

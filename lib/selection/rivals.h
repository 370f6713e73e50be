/* The proposals that need no graph: centres, linkage, a mixture and chains of neighbours, on tables
 * of the raw and of the standardised features. */
#ifndef RGS_SELECTION_RIVALS_H
#define RGS_SELECTION_RIVALS_H

#include "selection/chains.h"
#include "selection/linkage.h"
#include "selection/separation.h"

/* The raw table, the standardised one, and a few in which the clusters are made round. */
enum { RGS_MOST_TABLES = 5 };

/* Centres, linkage and chains on each table, and a few mixtures. */
enum { RGS_MIXTURE_STARTS = 3, RGS_MOST_RIVALS = 3 * RGS_MOST_TABLES + RGS_MIXTURE_STARTS };

typedef struct rgs_rival {
    rgs_proposal_kind kind;
    double separation;
    const rgs_table *table;
    int32_t *labels;     /* of the table's rows */
    rgs_centres centres; /* one of these three describes it, by its kind */
    rgs_mixture mixture;
    rgs_chains chains;
} rgs_rival;

/* Starts zeroed. Its arena must be freed whatever happens. */
typedef struct rgs_rivals {
    rgs_arena memory;
    int64_t tables; /* without the round ones */
    rgs_table table[RGS_MOST_TABLES];
    rgs_cells cells[RGS_MOST_TABLES];
    int64_t count;
    rgs_rival rival[RGS_MOST_RIVALS];
    rgs_rival *best; /* the best separated; NULL while there is none */
} rgs_rivals;

/* Whether the options allow a proposal other than the graph's. */
bool rgs_may_propose(const rgs_context *context, rgs_proposal_kind kind);

/* Makes the tables, for any number of clusters up to `most`. Without that the rest do nothing. */
rogsure_status rgs_rivals_open(rgs_context *context, const rgs_input *input, int64_t most,
                               rgs_rivals *rivals);

/* The largest number of groups, up to `most`, that are apart in any shape; 0 if there are none. */
rogsure_status rgs_rivals_count(rgs_context *context, const rgs_rivals *rivals, int64_t most,
                                int64_t *groups);

/* Finds the proposals for the input's number of clusters. Rows that are `flat` lie on
 * subspaces, in which chains of neighbours mean nothing. */
rogsure_status rgs_rivals_propose(rgs_context *context, const rgs_input *input, bool flat,
                                  rgs_rivals *rivals);

/* Labels every sample. */
rogsure_status rgs_rival_label(rgs_context *context, const rgs_rival *rival, const rgs_input *input,
                               int32_t *labels);

#endif

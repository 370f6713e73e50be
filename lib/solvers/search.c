#include "solvers/search.h"

#include "core/numbers.h"

/* Up to this many samples, the exact search takes about as long as the rest of a fit. */
enum { ALWAYS_EXACT = 8000 };

/* These samples are solved exactly, to learn how far the others must look. */
enum { PROBES = 2 * RGS_SCAN_BLOCK };

/* An atom met in a cell takes about twice as long as one in the exact search. */
enum { CELL_OVERHEAD = 2 };

/* Sets `worthwhile` if the search of the cells will be faster than the exact one. */
static rogsure_status plan_cells(rgs_context *context, const rgs_products *products,
                                 const rgs_inner_solver *solver, rgs_cell_index *cells,
                                 bool *worthwhile)
{
    RGS_SCRATCH(scratch);
    rogsure_sparse *exact = RGS_ALLOC(&scratch, rogsure_sparse, products->views);
    RGS_TRY(scratch.status);
    const rgs_scope probes = {.count = RGS_MIN(PROBES, products->samples)};
    rgs_outcome ignored = {0};
    RGS_TRY(rgs_scan_and_solve(context, products, solver, probes, &scratch, exact, &ignored));
    double cost;
    RGS_TRY(rgs_plan_visits(context, products, exact, cells, &cost));
    *worthwhile = CELL_OVERHEAD * cost < (double)products->atoms;
    return ROGSURE_OK;
}

static bool may_approximate(const rogsure_config *config, const rgs_products *products)
{
    for (int64_t t = 0; t < products->views; t++)
        if (products->view[t].gram)
            return false;
    if (rgs_option_is(config, RGS_OPT_SEARCH, RGS_AUTO))
        return products->samples > ALWAYS_EXACT;
    return rgs_option_is(config, RGS_OPT_SEARCH, RGS_SEARCH_APPROXIMATE) &&
           products->samples > RGS_SCAN_TILE;
}

rogsure_status rgs_search_and_solve(rgs_context *context, rgs_products *products,
                                    rgs_penalty penalty, int64_t clusters, bool shuffled,
                                    rgs_arena *arena, rogsure_sparse *w, rgs_outcome *outcome)
{
    const rgs_inner_solver solver = rgs_working_set_solver(&penalty, products);
    rgs_scope scope = {products->samples, NULL, "coefficients"};
    RGS_SCRATCH(scratch);
    rgs_cell_index cells;
    if (shuffled && products->self && may_approximate(context->config, products)) {
        bool worthwhile;
        RGS_TRY(rgs_index_cells(context, products, rgs_similarity(penalty), clusters, &scratch,
                                &cells));
        RGS_TRY(plan_cells(context, products, &solver, &cells, &worthwhile));
        if (worthwhile || !rgs_option_is(context->config, RGS_OPT_SEARCH, RGS_AUTO))
            scope.cells = &cells;
    }
    if (!scope.cells)
        RGS_TRY(rgs_products_store(context, products, penalty.scans, arena));
    rogsure_sparse *found = RGS_ALLOC(&scratch, rogsure_sparse, products->views);
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_scan_and_solve(context, products, &solver, scope, arena, found, outcome));
    for (int64_t t = 0; t < products->views; t++)
        w[products->view[t].number] = found[t];
    return ROGSURE_OK;
}

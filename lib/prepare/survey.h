/* A look at some samples of each view, from which every choice about preparation is made. */
#ifndef RGS_PREPARE_SURVEY_H
#define RGS_PREPARE_SURVEY_H

#include "prepare/moments.h"

typedef struct rgs_view_survey {
    rgs_intake intake;
    rgs_matrix rows;       /* after the intake; none of them missing */
    rgs_moments moments;   /* of `rows` */
    int64_t varying;       /* features that are not constant */
    double zero_share;     /* among the entries of those features, */
    double negative_share; /* likewise */
    double gross_share;    /* of all entries */
    bool has_gaps;         /* some of the rows had missing entries */
    double weight;         /* as set; if left to us, 1, or 0 for a view that never varies */
    bool weight_is_set;
    /* NULL if the view has no categories. Otherwise, for each feature, the step of an indicator in
     * deviations of a number, or 0 for a number. */
    double *indicator_weight;
} rgs_view_survey;

typedef struct rgs_survey {
    int64_t views;
    rgs_view_survey *view;
    bool literal; /* zeros and constant features are taken as they are */
} rgs_survey;

/* Fits each view's intake. Samples are taken evenly from all of `data`. */
rogsure_status rgs_survey_take(rgs_context *context, const rogsure_data *data, bool literal,
                               bool find_gross, rgs_arena *arena, rgs_survey *survey);

/* Whether a row of zeros in this view is a silent sensor, as a survey of `data` would decide. */
rogsure_status rgs_survey_zeros(const rogsure_data *data, int64_t view, bool *missing);

/* Wide and mostly zero, as counts of words are. */
static inline bool rgs_view_is_sparse(const rgs_view_survey *view)
{
    return view->varying > 50 && view->zero_share > 0.5 && !view->indicator_weight;
}

/* Whether gross errors were detected in a view that is used. */
static inline bool rgs_survey_has_errors(const rgs_survey *survey)
{
    bool any = false;
    for (int64_t t = 0; t < survey->views; t++)
        any |= survey->view[t].intake.gross.scattered && survey->view[t].weight > 0;
    return any;
}

/* Indicators have a low rank and rare values, which must not pass for subspaces and errors. */
static inline bool rgs_survey_has_categories(const rgs_survey *survey)
{
    bool any = false;
    for (int64_t t = 0; t < survey->views; t++)
        any |= survey->view[t].indicator_weight && survey->view[t].weight > 0;
    return any;
}

/* The moments of a surveyed view as `map` transforms it. */
rogsure_status rgs_survey_moments(const rgs_view_survey *view, const rgs_view_map *map, rgs_isa isa,
                                  rgs_arena *arena, rgs_moments *moments);

/* Sets a view's own `moments` from its rows as they are now. */
rogsure_status rgs_survey_measure(rgs_view_survey *view, rgs_isa isa, rgs_arena *arena);

/* Fits the rest of a preparation, which borrows the survey's intakes. */
rogsure_status rgs_preparation_fit(rgs_context *context, const rgs_survey *survey,
                                   rgs_scaling scaling, rgs_arena *arena,
                                   rgs_preparation *preparation);

/* Refuses a survey beyond memory_limit. `components` has each view's PCA, or is NULL for none. */
rogsure_status rgs_survey_check_memory(const rgs_context *context, const rogsure_data *data,
                                       const double *components);

#endif

/* Clustering from joined parts. The atoms were clustered by a whole fit, and each sample takes the
 * cluster whose atoms weigh most in it. */
#include <string.h>

#include "core/report.h"
#include "linalg/vector.h"
#include "model/dictionary.h"
#include "selection/candidate.h"

static rogsure_status check_coefficients(const rogsure_dictionary *dictionary,
                                         const rogsure_sparse *const *coefficients, int64_t views,
                                         int64_t samples)
{
    RGS_TRY(rgs_check_length("coefficients", views, dictionary->atoms.views));
    for (int64_t t = 0; t < views; t++) {
        RGS_REQUIRE(coefficients[t]);
        if (coefficients[t]->rows != samples || coefficients[t]->columns != dictionary->atoms.count)
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                            "the coefficients of view %" PRId64 " are %" PRId64 " x %" PRId64
                            ", but there are %" PRId64 " labels and %" PRId64 " atoms",
                            t, coefficients[t]->rows, coefficients[t]->columns, samples,
                            dictionary->atoms.count);
    }
    return ROGSURE_OK;
}

rogsure_status rgs_dictionary_confine(const rogsure_dictionary *dictionary,
                                      const rgs_samples *samples, const rogsure_sparse *w)
{
    const int64_t k = dictionary->clusters, m = samples->width;
    const int32_t *labels = dictionary->labels;
    RGS_SCRATCH(scratch);
    const int64_t *sizes = rgs_cluster_sizes(labels, dictionary->atoms.count, k, &scratch);
    float *centres = RGS_ALLOC(&scratch, float, k *m);
    double *distances = RGS_ALLOC_RAW(&scratch, double, k);
    RGS_TRY(scratch.status);
    for (int64_t a = 0; a < dictionary->atoms.count; a++)
        if (labels[a] >= 0)
            rgs_saxpy(1 / (float)sizes[labels[a]], rgs_sample(&dictionary->atoms, a, 0),
                      centres + labels[a] * m, m);
    for (int64_t i = 0; i < samples->count; i++) {
        for (int64_t c = 0; c < k; c++)
            distances[c] = rgs_sdot(centres + c * m, centres + c * m, m) -
                           2 * rgs_sdot(centres + c * m, rgs_sample(samples, i, 0), m);
        /* The nearest of the clusters that have a part in the sample. */
        int32_t nearest = -1;
        for (const rogsure_sparse *view = w; view < w + samples->views; view++)
            for (int64_t e = view->offsets[i]; e < view->offsets[i + 1]; e++) {
                const int32_t label = labels[view->indices[e]];
                if (label >= 0 && (nearest < 0 || distances[label] < distances[nearest]))
                    nearest = label;
            }
        for (const rogsure_sparse *view = w; view < w + samples->views; view++)
            for (int64_t e = view->offsets[i]; e < view->offsets[i + 1]; e++)
                view->values[e] *= labels[view->indices[e]] == nearest;
    }
    return ROGSURE_OK;
}

/* A dictionary of format 1 has no labels, and too little of the data to repeat the fit. */
static rogsure_status cut_atoms(rgs_context *context, const rogsure_dictionary *dictionary,
                                rgs_candidate *atoms)
{
    const rgs_input input = {.clusters = dictionary->clusters};
    atoms->geometry = (rgs_geometry)dictionary->geometry;
    atoms->preparation = dictionary->preparation;
    atoms->samples = dictionary->atoms;
    RGS_TRY(rgs_products_create(&atoms->samples, NULL, &atoms->memory, &atoms->products));
    RGS_TRY(rgs_candidate_solve(context, &input, atoms));
    RGS_TRY(rgs_candidate_connect(context, atoms, input.clusters));
    RGS_TRY(rgs_candidate_embed(context, atoms, input.clusters));
    return rgs_candidate_label(context, atoms);
}

static rogsure_status vote(rgs_context *context, const rogsure_dictionary *dictionary,
                           const int32_t *atom_labels, const rogsure_sparse *const *coefficients,
                           int32_t *labels)
{
    const int64_t k = dictionary->clusters;
    RGS_SCRATCH(scratch);
    double *votes = RGS_ALLOC(&scratch, double, k);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < coefficients[0]->rows; i++) {
        if (i % 4096 == 0)
            RGS_TRY(rgs_progress(context, NULL, 0));
        memset(votes, 0, (size_t)k * sizeof *votes);
        int32_t best = -1;
        for (int64_t t = 0; t < dictionary->atoms.views; t++) {
            const rogsure_sparse *w = coefficients[t];
            for (int64_t e = w->offsets[i]; e < w->offsets[i + 1]; e++) {
                const int32_t label = atom_labels[w->indices[e]];
                if (label < 0)
                    continue;
                votes[label] += fabs(w->values[e]);
                best = best < 0 || votes[label] > votes[best] ? label : best;
            }
        }
        labels[i] = best;
    }
    RGS_TRY(rgs_report_number(context, "clusters", (double)k));
    return rgs_report_number(context, "converged", 1);
}

rogsure_status rogsure_dictionary_cluster(const rogsure_dictionary *dictionary,
                                          const rogsure_sparse *const *coefficients, int64_t views,
                                          const rogsure_config *config, int32_t *labels,
                                          int64_t samples, rogsure_report **report)
{
    if (report)
        *report = NULL;
    RGS_REQUIRE(dictionary);
    RGS_REQUIRE(coefficients);
    RGS_REQUIRE(labels);
    RGS_TRY(check_coefficients(dictionary, coefficients, views, samples));
    RGS_TRY(rgs_dictionary_check_options(config));

    RGS_CONTEXT(context, config);
    RGS_CANDIDATE(atoms);
    if (!dictionary->labels)
        RGS_TRY(cut_atoms(&context, dictionary, &atoms));
    RGS_TRY(vote(&context, dictionary, dictionary->labels ? dictionary->labels : atoms.labels,
                 coefficients, labels));
    rgs_report_take(&context, report);
    return ROGSURE_OK;
}

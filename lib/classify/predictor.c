/* Classifying a caller's samples, or prepared ones, block by block. */
#include "classify/scores.h"

#include "classify/mend.h"
#include "core/numbers.h"
#include "core/team.h"

/* A block has at most this many samples, and fewer if it would hold more values than that. */
enum { BLOCK_SAMPLES = 96, BLOCK_VALUES = 1 << 21 };

/* Multiplications that are worth waking a thread for. */
enum { TASK_WORK = 1 << 23 };

/* A sample is mended if its confidence is below the first and it has gaps, or below the second:
 * at 1.2 and at 4 times the typical distance. */
static const double MEND_GAPS_BELOW = 0.86, MEND_BELOW = 0.36;

typedef struct workspace {
    rgs_scorer scorer;
    float *rows;
    double *scratch, *confidence;
    const rgs_mender *mender; /* NULL if samples are taken as they come */
} workspace;

struct rogsure_predictor {
    rgs_arena memory;
    const rogsure_uos *uos;
    rogsure_config callbacks;
    rgs_context settings; /* each call runs in a copy */
    int64_t block, task;  /* samples in each */
    workspace *worker;
    rogsure_data one; /* the views of rogsure_predict_one, which only lack their values */
    int64_t columns;  /* in all of those */
};

/* Classifies either `data` or `samples`. */
typedef struct prediction {
    const rogsure_predictor *predictor;
    const rogsure_data *data;
    const rgs_samples *samples;
    rgs_verdicts out;
    const int32_t *given; /* NULL, or each sample's own cluster, the only one to measure */
} prediction;

static int64_t most_axes(const rogsure_uos *uos)
{
    int64_t most = 0;
    for (int64_t view = 0; uos->view && view < uos->preparation.views; view++)
        most = RGS_MAX(most, uos->view[view].rows);
    return most;
}

static workspace make_workspace(const rogsure_uos *uos, int64_t block, rgs_arena *arena)
{
    const int64_t values = block * rgs_uos_width(uos), scores = block * uos->clusters;
    workspace space = {.scorer = {.uos = uos, .end = (int32_t)uos->clusters}};
    space.rows = RGS_ALLOC_RAW(arena, float, values);
    space.scratch = RGS_ALLOC_RAW(arena, double, rgs_preparation_scratch(&uos->preparation));
    space.confidence = RGS_ALLOC_RAW(arena, double, block);
    rgs_scorer *scorer = &space.scorer;
    scorer->weights = RGS_ALLOC_RAW(arena, float, (uos->preparation.views) * (block));
    scorer->nearest = RGS_ALLOC_RAW(arena, int32_t, block);
    if (uos->kind == RGS_UOS_MIXTURE) {
        scorer->exact = RGS_ALLOC_RAW(arena, double, 3 * values);
        scorer->densities = RGS_ALLOC_RAW(arena, double, scores);
    } else {
        scorer->lengths = RGS_ALLOC_RAW(arena, float, block);
        scorer->view_distances = RGS_ALLOC_RAW(arena, float, block);
        scorer->whitened = RGS_ALLOC_RAW(arena, float, block);
        scorer->products = RGS_ALLOC_RAW(arena, float, most_axes(uos) * block);
        scorer->distances = RGS_ALLOC_RAW(arena, float, scores);
    }
    return space;
}

static rogsure_status equip(rogsure_predictor *predictor, const rgs_context *context,
                            double min_confidence, bool mends, rgs_arena *arena)
{
    const rogsure_uos *uos = predictor->uos;
    const int64_t width = rgs_uos_width(uos), outputs = RGS_MAX(most_axes(uos), uos->clusters);
    const int64_t block = RGS_MIN(BLOCK_SAMPLES, 1 + BLOCK_VALUES / (width + outputs));
    predictor->block = block;
    predictor->task = block * RGS_MIN(1 + TASK_WORK / RGS_MAX(block * width * outputs, 1), 16);
    predictor->worker = RGS_ALLOC(arena, workspace, context->threads);
    RGS_TRY(arena->status);
    for (int w = 0; w < context->threads; w++) {
        predictor->worker[w] = make_workspace(uos, block, arena);
        predictor->worker[w].scorer.isa = context->isa;
        predictor->worker[w].scorer.min_confidence = min_confidence;
        if (mends)
            RGS_TRY(rgs_mender_create(uos, predictor->worker[0].mender, arena,
                                      &predictor->worker[w].mender));
    }
    return arena->status;
}

/* A row of zeros that was only centred is either missing or at the mean: the data knows which. */
static rogsure_status leave_out_missing(const workspace *space, const rogsure_data *data,
                                        int64_t first, int64_t count)
{
    const rogsure_uos *uos = space->scorer.uos;
    for (int64_t view = 0; view < data->views; view++) {
        const rgs_view_map *map = &uos->preparation.view[view];
        for (int64_t i = 0; i < count; i++) {
            const float *row = space->rows + i * rgs_uos_width(uos) + uos->preparation.offset[view];
            if (!rgs_is_zero(row, rgs_uos_view_width(uos, view)))
                continue;
            RGS_TRY(rgs_data_read(data, view, first + i, space->scratch));
            if (!rgs_view_is_used(map, space->scratch))
                space->scorer.weights[view * count + i] = 0;
        }
    }
    return ROGSURE_OK;
}

/* The places from that of `sample` on. */
static rgs_verdicts verdicts_from(rgs_verdicts all, int64_t sample, int64_t clusters)
{
    return (rgs_verdicts){all.labels ? all.labels + sample : NULL,
                          all.scores ? all.scores + sample * clusters : NULL,
                          all.confidence ? all.confidence + sample : NULL};
}

/* Lets each cluster mend the sample in its own way, and measures it against that cluster. */
static void classify_mended(const workspace *space, rgs_verdicts out)
{
    rgs_scorer scorer = space->scorer;
    const rogsure_uos *uos = scorer.uos;
    float least = INFINITY;
    for (int64_t view = 0; view < uos->preparation.views; view++)
        scorer.weights[view] = 1;
    for (int32_t c = 0; c < uos->clusters; c++) {
        int32_t label;
        double confidence;
        scorer.first = c;
        scorer.end = c + 1;
        RGS_DISPATCH(scorer.isa, rgs_mend)(space->mender, c, space->rows);
        /* The distances stay in the scorer, so the last call can give all the scores. */
        const rgs_verdicts own = {&label, c + 1 == uos->clusters ? out.scores : NULL, &confidence};
        RGS_DISPATCH(scorer.isa, rgs_score_block)(&scorer, space->rows, 1, own);
        if (uos->occupied[c] && scorer.distances[c] < least) {
            least = scorer.distances[c];
            *out.labels = label;
            *out.confidence = confidence;
        }
    }
}

/* Looks again at the samples of a block that fit no cluster well. `out` has the confidences. */
static rogsure_status reconsider(const prediction *job, const workspace *space, int64_t first,
                                 int64_t count, rgs_verdicts out)
{
    const rgs_mender *mender = space->mender;
    for (int64_t i = 0; i < count; i++) {
        if (out.confidence[i] >= MEND_GAPS_BELOW)
            continue;
        bool damaged = out.confidence[i] < MEND_BELOW;
        if (!damaged)
            RGS_TRY(rgs_mender_finds_gaps(mender, job->data, first + i, &damaged));
        if (!damaged)
            continue;
        RGS_TRY(rgs_mender_read(mender, space->scorer.isa, job->data, first + i));
        classify_mended(space, verdicts_from(out, i, mender->uos->clusters));
    }
    return ROGSURE_OK;
}

static rogsure_status classify_block(const prediction *job, const workspace *space, int64_t first,
                                     int64_t count)
{
    const rgs_scorer *scorer = &space->scorer;
    const rogsure_uos *uos = scorer->uos;
    for (int64_t i = 0; i < uos->preparation.views * count; i++)
        scorer->weights[i] = 1;
    if (job->data) {
        RGS_TRY(rgs_prepare_rows(&uos->preparation, scorer->isa, job->data, first, first + count,
                                 space->rows, space->scratch));
        if (!rgs_uos_zero_is_missing(uos))
            RGS_TRY(leave_out_missing(space, job->data, first, count));
    }
    rgs_verdicts out = verdicts_from(job->out, first, uos->clusters);
    if (!out.confidence && space->mender)
        out.confidence = space->confidence;
    const float *rows = job->data ? space->rows : rgs_sample(job->samples, first, 0);
    RGS_DISPATCH(scorer->isa, rgs_score_block)(scorer, rows, count, out);
    return space->mender ? reconsider(job, space, first, count, out) : ROGSURE_OK;
}

static rogsure_status classify(void *argument, int64_t first, int64_t end, int worker)
{
    const prediction *job = argument;
    const int64_t block = job->given ? 1 : job->predictor->block;
    for (; first < end; first += block) {
        workspace space = job->predictor->worker[worker];
        if (job->given && job->given[first] >= 0) {
            space.scorer.first = job->given[first];
            space.scorer.end = job->given[first] + 1;
        }
        RGS_TRY(classify_block(job, &space, first, RGS_MIN(block, end - first)));
    }
    return ROGSURE_OK;
}

static rogsure_status run_prepared(rgs_context *context, const rogsure_uos *uos, prediction job)
{
    RGS_SCRATCH(scratch);
    rogsure_predictor predictor = {.uos = uos};
    RGS_TRY(equip(&predictor, context, 0, false, &scratch));
    job.predictor = &predictor;
    return rgs_parallel(context, "classifying", job.samples->count, predictor.task, classify, &job);
}

rogsure_status rgs_nearest_subspaces(rgs_context *context, const rgs_preparation *preparation,
                                     const rgs_samples *samples, const int32_t *labels,
                                     int64_t clusters, int32_t *nearest)
{
    rogsure_uos *uos;
    RGS_TRY(rgs_uos_build(context, NULL, preparation, samples, labels, clusters, RGS_UOS_SUBSPACES,
                          NULL, &uos));
    const rogsure_status status =
        run_prepared(context, uos, (prediction){.samples = samples, .out.labels = nearest});
    rogsure_uos_free(uos);
    return status;
}

rogsure_status rgs_uos_outlier_scores(rgs_context *context, const rogsure_uos *uos,
                                      const rgs_samples *samples, const int32_t *labels,
                                      double *scores)
{
    const prediction job = {
        .samples = samples, .out.confidence = scores, .given = uos->view ? labels : NULL};
    RGS_TRY(run_prepared(context, uos, job));
    for (int64_t i = 0; i < samples->count; i++)
        scores[i] = 1 - scores[i];
    return ROGSURE_OK;
}

/* The data as the preparation reads it. */
static rogsure_status match(const rogsure_uos *uos, const rogsure_data *data, rgs_arena *arena,
                            rogsure_data *matched)
{
    RGS_TRY(rgs_inputs_match(&uos->inputs, data, "the model", arena, matched));
    *matched = rgs_preparation_fold(&uos->preparation, matched, matched->view);
    return ROGSURE_OK;
}

static rogsure_status lay_out_one(rogsure_predictor *predictor, rgs_arena *arena)
{
    const rogsure_inputs *inputs = &predictor->uos->inputs;
    rogsure_data one = {.samples = 1, .view = RGS_ALLOC(arena, rgs_view, inputs->views)};
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < inputs->views; t++)
        RGS_TRY(
            rgs_data_add(&one, rgs_dense_view(NULL, true, inputs->view[t].heading.columns, 0, 1)));
    predictor->columns = one.features;
    return match(predictor->uos, &one, arena, &predictor->one);
}

rogsure_status rogsure_predictor_create(const rogsure_uos *uos, const rogsure_config *config,
                                        rogsure_predictor **predictor)
{
    RGS_REQUIRE_OUTPUT(predictor);
    RGS_REQUIRE(uos);
    RGS_SCRATCH(memory);
    rogsure_predictor *fresh = RGS_ALLOC(&memory, rogsure_predictor, 1);
    RGS_TRY(memory.status);
    *fresh = (rogsure_predictor){.uos = uos, .settings = rgs_context_open(config)};
    RGS_TRY(lay_out_one(fresh, &memory));
    if (config)
        fresh->callbacks = (rogsure_config){.progress = config->progress,
                                            .progress_user = config->progress_user,
                                            .cancel = config->cancel,
                                            .cancel_user = config->cancel_user};
    fresh->settings.config = &fresh->callbacks;
    RGS_TRY(equip(fresh, &fresh->settings, rgs_option_number(config, RGS_OPT_MIN_CONFIDENCE),
                  rgs_uos_is_soft(uos), &memory));
    rgs_uos_retain(uos);
    rgs_arena_move(&fresh->memory, &memory);
    *predictor = fresh;
    return ROGSURE_OK;
}

void rogsure_predictor_free(rogsure_predictor *predictor)
{
    if (!predictor)
        return;
    rogsure_uos_free((rogsure_uos *)predictor->uos);
    rgs_arena_free(&predictor->memory);
}

rogsure_status rogsure_predict_with_confidence(rogsure_predictor *predictor,
                                               const rogsure_data *data, int32_t *labels,
                                               double *scores, double *confidence, int64_t samples)
{
    RGS_REQUIRE(predictor);
    RGS_REQUIRE(data);
    RGS_REQUIRE(labels);
    RGS_WITHOUT_TRAPS();
    RGS_SCRATCH(scratch);
    rogsure_data matched;
    RGS_TRY(match(predictor->uos, data, &scratch, &matched));
    RGS_TRY(rgs_check_length("labels", samples, data->samples));
    prediction job = {predictor, &matched, NULL, {labels, scores, confidence}, NULL};
    rgs_context context = predictor->settings;
    const rogsure_status status =
        rgs_parallel(&context, "classifying", samples, predictor->task, classify, &job);
    rgs_context_close(&context);
    return status;
}

rogsure_status rogsure_predict(rogsure_predictor *predictor, const rogsure_data *data,
                               int32_t *labels, double *scores, int64_t samples)
{
    return rogsure_predict_with_confidence(predictor, data, labels, scores, NULL, samples);
}

rogsure_status rogsure_predict_one(rogsure_predictor *predictor, const double *features,
                                   int64_t count, int32_t *label, double *scores,
                                   double *confidence)
{
    RGS_REQUIRE(predictor);
    RGS_REQUIRE(features);
    RGS_REQUIRE(label);
    RGS_TRY(rgs_check_length("features", count, predictor->columns));
    const rogsure_data *one = &predictor->one;
    for (int64_t t = 0; t < one->views; features += one->view[t++].heading.columns)
        one->view[t].values = features;
    const prediction job = {predictor, one, NULL, {label, scores, confidence}, NULL};
    RGS_WITHOUT_TRAPS();
    return classify_block(&job, predictor->worker, 0, 1);
}

/* Describes a saved model: the views that predict needs, and each cluster's subspaces. */
#include <stdio.h>

#include "classes.h"
#include "fail.h"
#include "flags.h"
#include "result.h"
#include "saved.h"

static int64_t dimension_of(const rogsure_uos *uos, int64_t cluster, int64_t view)
{
    int64_t dimension;
    check(rogsure_uos_basis(uos, cluster, view, NULL, &dimension, NULL));
    return dimension;
}

static void print_view(const rogsure_uos *uos, int64_t view, int64_t clusters, bool json)
{
    const rogsure_inputs *inputs;
    int64_t features, total = 0;
    check(rogsure_uos_inputs(uos, &inputs));
    check(rogsure_uos_features(uos, view, &features));
    for (int64_t c = 0; c < clusters; c++)
        total += dimension_of(uos, c, view);
    if (json)
        printf("%s{\"features\": %" PRId64 ", \"dimensions\": [", comma(view), features);
    else
        printf("view %" PRId64 ": %" PRId64 " feature%s, %s", view, features, plural(features),
               total > 0 ? "subspaces of dimension " : "no subspaces");
    for (int64_t c = 0; c < clusters && (json || total > 0); c++)
        printf("%s%" PRId64, comma(c), dimension_of(uos, c, view));
    printf("%s", json ? "]" : "");
    describe_inputs(inputs, view, json);
}

static void describe_uos(const saved_model *saved, bool json)
{
    rogsure_uos *uos = load_uos(saved);
    int64_t views, clusters;
    check(rogsure_uos_shape(uos, &views, &clusters));
    printf(json ? "{\"clusters\": %" PRId64 : "clusters: %" PRId64 "\n", clusters);
    print_classes(&saved->classes, json);
    printf("%s", json ? ", \"views\": [" : "");
    for (int64_t t = 0; t < views; t++)
        print_view(uos, t, clusters, json);
    printf("%s", json ? "]}\n" : "");
    rogsure_uos_free(uos);
}

static void run(arguments *given)
{
    saved_model saved = saved_read(arguments_take_model(given));
    if (saved.kind == ROGSURE_SAVED_M2CC)
        describe_m2cc(&saved, given->json);
    else if (saved.kind == ROGSURE_SAVED_EVENTS)
        describe_events(&saved, given->json);
    else
        describe_uos(&saved, given->json);
    saved_free(&saved);
}

const command info_command = {
    .name = "info",
    .operands = "MODEL",
    .summary = "describe a saved model",
    .examples = "  rogsure info vehicles.uos\n",
    .needs = "one model",
    .groups = {&json_flags},
    .run = run,
};

#include "view.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../fail.h"
#include "../flags.h"
#include "../npy.h"
#include "../options.h"
#include "../output.h"
#include "../result.h"
#include "batch.h"
#include "listing.h"

enum { MOST_NOTES = 16 };

static const char *output_path, *list_path;
static int64_t threads;

typedef struct job {
    const sensor *kind;
    const reading *how;
    const rogsure_signal_config *config;
    recording *items;
    int64_t count;
    double *view; /* count x the first item's features */
} job;

static rogsure_signal_config *signal_config(void)
{
    static rogsure_signal_config *config;
    if (!config && rogsure_signal_config_create(&config) != ROGSURE_OK)
        fail("%s", rogsure_signal_last_error());
    return config;
}

void features_check(const recording *item, rogsure_status status)
{
    if (status != ROGSURE_OK)
        fail("%s: %s", item->path, rogsure_signal_last_error());
}

static void extract(void *user, int64_t index)
{
    job *work = user;
    recording *item = &work->items[index];
    notes_divert(&item->notes);
    work->kind->extract(item, work->config, work->how);
    notes_divert(NULL);
    const size_t row_size = (size_t)item->feature_count * sizeof *work->view;
    if (index == 0)
        work->view = resize(NULL, (size_t)work->count, row_size);
    memcpy(work->view + index * item->feature_count, item->features, row_size);
    free(item->features);
}

static void note_for_files(const recording *first, int64_t files, const char *message)
{
    if (files == 1)
        note(first->path, "%s", message);
    if (files > 1)
        (void)fprintf(stderr, "%s and %" PRId64 " more: %s\n", first->path, files - 1, message);
}

/* Most files have the same notes, so each is said once. */
static void print_notes(const job *work)
{
    struct {
        const char *message;
        const recording *first;
        int64_t files;
    } said[MOST_NOTES + 1] = {[MOST_NOTES].message = "further notes are not shown"};
    for (const recording *item = work->items; item < work->items + work->count; item++)
        for (int64_t i = 0, n; i < item->notes.count; i++) {
            const char *message = item->notes.item[i];
            for (n = 0; n < MOST_NOTES && said[n].files && strcmp(said[n].message, message) != 0;)
                n++;
            said[n].message = said[n].message ? said[n].message : message;
            said[n].first = said[n].files++ ? said[n].first : item;
        }
    for (int n = 0; n <= MOST_NOTES; n++)
        note_for_files(said[n].first, said[n].files, said[n].message);
}

static void print_events(const job *work)
{
    const recording *first_flat = NULL, *first_clipped = NULL;
    int64_t flat = 0, clipped = 0;
    for (const recording *item = work->items; item < work->items + work->count; item++) {
        if (!item->event.found && flat++ == 0)
            first_flat = item;
        if (item->event.clipped > 0 && clipped++ == 0)
            first_clipped = item;
    }
    note_for_files(first_flat, flat, "no event was singled out, so the whole recording is used");
    note_for_files(first_clipped, clipped, "the signal seems to be clipped");
}

static void print_json(const job *work)
{
    printf("{\"features\": %" PRId64 ", \"rows\": [", work->items->feature_count);
    for (int64_t i = 0; i < work->count; i++) {
        const recording *item = &work->items[i];
        printf("%s{\"file\": ", comma(i));
        print_json_text(item->path);
        printf(", \"length\": %" PRId64 ", \"start\": %" PRId64 ", \"end\": %" PRId64
               ", \"found\": %s, \"clipped\": %" PRId64 "}",
               item->length, item->event.start, item->event.end,
               item->event.found ? "true" : "false", item->event.clipped);
    }
    printf("]}\n");
}

/* The ending also keeps `-o *.wav` from replacing a recording. */
static texts list_recordings(const sensor *kind, const arguments *given)
{
    const char *ending = output_path ? strrchr(output_path, '.') : NULL;
    if (!ending || strcmp(ending, ".npy") != 0)
        fail_usage("features needs -o FILE.npy");
    texts paths = {0};
    for (int64_t i = 0; i < given->path_count; i++)
        listing_add(&paths, given->paths[i], kind->extensions);
    if (list_path)
        listing_add_lines(&paths, list_path, kind->extensions);
    if (paths.count == 0)
        fail_usage("features needs at least one file or folder");
    output_check(output_path, OUTPUT_FEATURES, &paths);
    return paths;
}

void features_run(const sensor *kind, const arguments *given)
{
    texts paths = list_recordings(kind, given), names = listing_names(&paths);
    job work = {kind, &given->reading, signal_config(), .count = paths.count};
    work.items = resize(NULL, (size_t)work.count, sizeof *work.items);
    for (int64_t i = 0; i < work.count; i++)
        work.items[i] = (recording){.path = paths.item[i]};
    extract(&work, 0);
    batch_run(1, work.count, threads, extract, &work);
    npy_write(output_path, work.view, work.count, work.items->feature_count, &names,
              work.items->settings);

    if (given->json)
        print_json(&work);
    for (int64_t i = 0; !given->json && i < work.count; i++)
        puts(paths.item[i]);
    (void)fflush(stdout); /* on a terminal the summary comes last, where it is seen */
    print_notes(&work);
    print_events(&work);
    note(output_path, "%" PRId64 " recording%s x %" PRId64 " features", work.count,
         plural(work.count), work.items->feature_count);
    for (int64_t i = 0; i < work.count; i++)
        texts_free(&work.items[i].notes);
    free(work.items->settings);
    free(work.items);
    free(work.view);
    texts_free(&names);
    texts_free(&paths);
    rogsure_signal_config_free(signal_config());
}

static void take_option(arguments *given, const char *name, char *value)
{
    if (rogsure_signal_config_set(signal_config(), value, split_setting(value)) != ROGSURE_OK)
        fail_usage("%s; see 'rogsure features options'", rogsure_signal_last_error());
}

static void take_threads(arguments *given, const char *name, char *value)
{
    threads = parse_count(name, value);
}

const flag_group features_flags = {
    .flags = {
        {"output", "FILE.npy", "the view to write, with one row for each recording", .letter = 'o',
         .text = &output_path},
        {"files-from", "LIST", "also take the paths in this file, one a line; - is standard input",
         .text = &list_path},
        {"set", "NAME=VALUE", "set one of 'rogsure features options'", .take = take_option},
        {"threads", "N", "how many files to work on at once; one per core if not given",
         .take = take_threads},
    }};

static void run_options(arguments *given)
{
    options_print(rogsure_signal_option_describe, false);
}

const command features_options_command = {
    .name = "features options",
    .operands = "",
    .summary = "list the options of features",
    .run = run_options,
};

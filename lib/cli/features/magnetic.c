/* Logs of a magnetometer or another sensor with several axes, read as text tables. */
#include <stdlib.h>
#include <string.h>

#include "../fail.h"
#include "../flags.h"
#include "../table.h"
#include "timeline.h"
#include "view.h"

static const char *time_column;

/* The axes of the first log, which the others must share. */
static struct {
    const char *path;
    char *names;
    int64_t count;
} first;

static table read_table(const char *path, const reading *how)
{
    const file source = file_load(path);
    if (!table_format.recognises(&source))
        fail("%s is not a text table in UTF-8", path);
    table t = table_split(source, how, false);
    table_trim(&t);
    if (how->transpose == ANSWER_YES)
        table_transpose(&t);
    table_find_samples(&t, how);
    if (t.gaps > 0)
        note(path, "left out rows of empty cells");
    return t;
}

static column_use use_of(const table *t, const reading *how, int64_t column)
{
    if (table_selects(t, how->dropped_columns, column))
        return COLUMN_DROPPED;
    if (!t->is_text[column])
        return COLUMN_AXIS;
    const char *cell = t->row->cell[column];
    if (timeline_time_of_day(cell) >= 0)
        return COLUMN_TIME_OF_DAY;
    if (cell_is_quantity(cell) && !strchr(cell, '/') && strchr(cell, '.') == strrchr(cell, '.'))
        table_refuse_cell(t, t->row, column, "is not a plain number; see --drop and --decimal");
    return COLUMN_TEXT;
}

static int64_t choose_clock(const table *t, const int32_t *uses)
{
    if (!time_column)
        return TIMELINE_FIND_CLOCK;
    if (strcmp(time_column, "none") == 0)
        return TIMELINE_NO_CLOCK;
    for (int64_t j = 0; j < t->width; j++)
        if (uses[j] != COLUMN_DROPPED && table_selects(t, time_column, j))
            return j;
    fail("%s has no column '%s' for --time-column", t->path, time_column);
}

/* A mistyped name would leave its column among the axes. */
static void require_dropped(const table *t, const char *list)
{
    char *copy = format_text("%s", list ? list : ""), *rest = list ? copy : NULL;
    for (const char *item; (item = strsep(&rest, ","));) {
        int64_t j = 0;
        while (j < t->width && !table_selects(t, item, j))
            j++;
        if (j == t->width)
            fail("%s has no column '%s' for --drop", t->path, item);
    }
    free(copy);
}

static timeline read_timeline(const table *t, const reading *how)
{
    require_dropped(t, how->dropped_columns);
    const char **names = resize(NULL, (size_t)t->width, sizeof *names);
    timeline log = {.length = t->rows, .columns = t->width, .names = names};
    log.values = resize(NULL, (size_t)(t->rows * t->width), sizeof *log.values);
    log.uses = resize(NULL, (size_t)t->width, sizeof *log.uses);
    for (int64_t j = 0; j < t->width; j++) {
        names[j] = table_column_name(t, j);
        log.uses[j] = use_of(t, how, j);
    }
    for (int64_t i = 0; i < t->rows; i++)
        for (int64_t j = 0; j < t->width; j++)
            if (log.uses[j] == COLUMN_AXIS)
                cell_parse(t->row[i].cell[j], t->style, &log.values[i * t->width + j]);
            else if (log.uses[j] == COLUMN_TIME_OF_DAY)
                log.values[i * t->width + j] = timeline_time_of_day(t->row[i].cell[j]);
    log.clock = choose_clock(t, log.uses);
    const char *complaint = timeline_settle(&log);
    if (complaint)
        table_refuse_cell(t, &t->row[log.fault_row], log.fault_column, complaint);
    free(names);
    return log;
}

/* Such as " 'x' 'y' 'z'", or " 2 3 4" without a header. */
static char *list_axes(const table *t, const timeline *log)
{
    char *list = format_text("%s", "");
    for (int64_t j = 0; j < t->width; j++) {
        if (log->uses[j] != COLUMN_AXIS)
            continue;
        char *start = list;
        list = t->header.cell ? format_text("%s '%s'", start, table_column_name(t, j))
                              : format_text("%s %" PRId64, start, t->margin + j + 1);
        free(start);
    }
    return list;
}

static void compare_axes(const table *t, const timeline *log)
{
    char *names = list_axes(t, log);
    if (!first.path) {
        first.path = t->path;
        first.names = format_text("%s", names);
        first.count = log->axes;
    }
    const bool both_have_names = t->header.cell && strchr(first.names, '\'');
    if (log->axes != first.count || (both_have_names && strcasecmp(names, first.names) != 0))
        fail("%s has the axes%s, but %s has%s; see --drop and --time-column", t->path, names,
             first.path, first.names);
    note(t->path, "the axes are the columns%s (see --drop)", names);
    free(names);
}

static void describe(recording *item, const rogsure_signal_config *config, const table *t,
                     const timeline *log)
{
    const char *names[ROGSURE_SIGNAL_MAX_CHANNELS];
    size_t size = ROGSURE_SIGNAL_SETTINGS_SIZE;
    bool are_named = true;
    for (int64_t j = 0, axis = 0; j < t->width; j++) {
        if (log->uses[j] != COLUMN_AXIS)
            continue;
        const char *name = names[axis++] = table_column_name(t, j);
        are_named = are_named && *name;
        size += strlen(name) + 1;
    }
    item->settings = resize(NULL, size, 1);
    features_check(item, rogsure_series_settings(are_named ? names : NULL, log->axes, config,
                                                 item->settings, (int64_t)size));
}

static void extract(recording *item, const rogsure_signal_config *config, const reading *how)
{
    table t = read_table(item->path, how);
    const timeline log = read_timeline(&t, how);
    if (log.axes > ROGSURE_SIGNAL_MAX_CHANNELS)
        fail("%s has %" PRId64 " axes; if those are its samples, give --transpose", t.path,
             log.axes);
    if (log.clock >= 0)
        note(t.path, "column %" PRId64 " is the time (see --time-column)",
             t.margin + log.clock + 1);
    if (log.was_uneven)
        note(t.path, "the times are uneven, so the samples are interpolated to even ones");
    if (!first.path)
        describe(item, config, &t, &log);
    compare_axes(&t, &log);
    item->length = log.length;
    int64_t points;
    features_check(item, rogsure_series_points(config, &points));
    item->feature_count = log.axes * points;
    item->features = resize(NULL, (size_t)item->feature_count, sizeof *item->features);
    features_check(item,
                   rogsure_series_features(log.values, log.length, log.axes, NULL, config,
                                           item->features, item->feature_count, &item->event));
    free(log.values);
    free(log.uses);
    table_free(&t);
}

static void run(arguments *given)
{
    static const char *const extensions[] = {"csv", "tsv", "txt", "log", "dat", NULL};
    features_run(&(sensor){extensions, extract}, given);
    free(first.names);
}

static const flag_group log_flags = {
    .flags = {{"time-column", "COLUMN", "the time stamps, if they are not found; or 'none'",
               .text = &time_column}}};

const command features_magnetic_command = {
    .name = "features magnetic",
    .operands = "LOG...",
    .summary = "make a view of magnetometer logs",
    .details = "A LOG is a text table with a column for each axis, and perhaps one for the time,\n"
               "or a folder of them in natural order.\n",
    .examples = "  rogsure features magnetic magnetometer/ -o magnetic.npy\n",
    .groups = {&features_flags, &log_flags, &reading_flags, &json_flags},
    .run = run,
};

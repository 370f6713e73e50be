#include "metrics/contingency.h"

#include <string.h>

#include <rogsure/metrics.h>

#include "core/numbers.h"

/* Where `value` is or belongs. It has no branch on the data, since labels come in random order. */
static int64_t position(const rgs_partition *partition, int32_t value)
{
    int64_t low = 0;
    for (int64_t span = partition->groups; span > 1; span -= span / 2)
        low += (partition->value[low + span / 2] <= value) * (span / 2);
    return low + (partition->value[low] < value);
}

static rogsure_status split(const int32_t *labels, int64_t samples, rgs_arena *arena,
                            rgs_partition *partition)
{
    RGS_TRY(rgs_check_count("samples", samples, ROGSURE_MAX_SAMPLES));
    const int64_t room = RGS_MIN(samples, ROGSURE_MAX_CLUSTERS);
    rgs_partition p = {.groups = 1};
    p.value = RGS_ALLOC_RAW(arena, int32_t, room);
    p.size = RGS_ALLOC(arena, int64_t, room);
    p.group = RGS_ALLOC_RAW(arena, int32_t, samples);
    RGS_TRY(arena->status);
    p.value[0] = labels[0];
    for (int64_t i = 1; i < samples; i++) {
        const int64_t at = position(&p, labels[i]);
        if (at < p.groups && p.value[at] == labels[i])
            continue;
        RGS_TRY(rgs_check_count("distinct labels", p.groups + 1, ROGSURE_MAX_CLUSTERS));
        memmove(p.value + at + 1, p.value + at, (size_t)(p.groups++ - at) * sizeof *p.value);
        p.value[at] = labels[i];
    }
    for (int64_t i = 0; i < samples; i++) {
        p.group[i] = (int32_t)position(&p, labels[i]);
        p.size[p.group[i]]++;
    }
    *partition = p;
    return ROGSURE_OK;
}

rogsure_status rgs_cross_tabulate(const int32_t *truth, const int32_t *labels, int64_t samples,
                                  rgs_arena *arena, rgs_contingency *table)
{
    RGS_REQUIRE(truth);
    RGS_REQUIRE(labels);
    RGS_TRY(split(truth, samples, arena, &table->classes));
    RGS_TRY(split(labels, samples, arena, &table->clusters));
    const rgs_partition *classes = &table->classes, *clusters = &table->clusters;
    int64_t *end = RGS_ALLOC(arena, int64_t, classes->groups);
    int64_t *tally = RGS_ALLOC(arena, int64_t, clusters->groups);
    int32_t *by_class = RGS_ALLOC_RAW(arena, int32_t, samples);
    table->cell =
        RGS_ALLOC_RAW(arena, rgs_cell, RGS_MIN(samples, classes->groups * clusters->groups));
    RGS_TRY(arena->status);
    for (int64_t c = 1; c < classes->groups; c++)
        end[c] = end[c - 1] + classes->size[c - 1];
    for (int64_t i = 0; i < samples; i++)
        by_class[end[classes->group[i]]++] = clusters->group[i];
    table->cells = 0;
    for (int32_t c = 0; c < classes->groups; c++) {
        const int64_t first_cell = table->cells;
        for (int64_t i = end[c] - classes->size[c]; i < end[c]; i++)
            if (tally[by_class[i]]++ == 0)
                table->cell[table->cells++] = (rgs_cell){c, by_class[i], 0};
        for (rgs_cell *cell = table->cell + first_cell; cell < table->cell + table->cells; cell++) {
            cell->count = tally[cell->column];
            tally[cell->column] = 0;
        }
    }
    return ROGSURE_OK;
}

rogsure_status rogsure_distinct_labels(const int32_t *labels, int64_t samples, int32_t *values,
                                       int64_t capacity, int64_t *count)
{
    RGS_REQUIRE(labels);
    RGS_REQUIRE(count);
    RGS_SCRATCH(scratch);
    rgs_partition partition;
    RGS_TRY(split(labels, samples, &scratch, &partition));
    if (values) {
        RGS_TRY(rgs_check_length("values", RGS_MIN(capacity, partition.groups), partition.groups));
        memcpy(values, partition.value, (size_t)partition.groups * sizeof *values);
    }
    *count = partition.groups;
    return ROGSURE_OK;
}

rogsure_status rogsure_confusion(const int32_t *truth, const int32_t *labels, int64_t samples,
                                 int64_t *counts, int64_t classes, int64_t clusters)
{
    RGS_REQUIRE(counts);
    RGS_SCRATCH(scratch);
    rgs_contingency table;
    RGS_TRY(rgs_cross_tabulate(truth, labels, samples, &scratch, &table));
    RGS_TRY(rgs_check_length("a column of counts", classes, table.classes.groups));
    RGS_TRY(rgs_check_length("a row of counts", clusters, table.clusters.groups));
    memset(counts, 0, (size_t)(classes * clusters) * sizeof *counts);
    for (const rgs_cell *cell = table.cell; cell < table.cell + table.cells; cell++)
        counts[cell->row * clusters + cell->column] = cell->count;
    return ROGSURE_OK;
}

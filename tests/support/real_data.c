/* Loads the real sets. Their files are C-order float32, uint8 or int32, and trusted. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/numbers.h"
#include "support/datasets.h"

const char *const suite_names[SUITE_SIZE] = {
    "3sources",    "bbcsport",      "cancer_stjude",  "coil20_32x32", "dsa_features_derived",
    "handwritten", "hopkins_1R2RC", "hopkins_cars10", "leaves100",    "msrc_v1",
    "orl_4view",   "prokaryotic",   "sensit300",      "utd_mhad",     "yale_3view_derived",
    "yaleb_48x42",
};

static rgs_matrix read_npy(rgs_arena *arena, const char *set, const char *name)
{
    const char *root = getenv("ROGSURE_DATA_DIR");
    char path[4096], header[128] = "";
    (void)snprintf(path, sizeof path, "%s/%s/%s.npy", root ? root : "", set, name);
    FILE *file = root ? fopen(path, "rb") : NULL;
    if (!file)
        return (rgs_matrix){0};
    const char *text = header + 10;
    if (fread(header, 1, sizeof header, file) != sizeof header || header[127] != '\n')
        abort();
    header[127] = '\0';
    char *end;
    const int64_t rows = strtoll(strchr(text, '(') + 1, &end, 10);
    const int64_t columns = strtoll(end + 1, NULL, 10);
    const rgs_matrix matrix = rgs_matrix_alloc(arena, rows, RGS_MAX(columns, 1));
    const size_t count = (size_t)(rows * matrix.columns), size = strstr(text, "u1") ? 1 : 4;
    void *raw = rgs_alloc_raw(arena, (int64_t)count, size);
    if (!raw || strstr(text, "True") || fread(raw, size, count, file) != count || getc(file) != EOF)
        abort();
    (void)fclose(file);
    const int is_float = strstr(text, "f4") != NULL;
    for (size_t i = 0; i < count; i++)
        matrix.values[i] = size == 1  ? ((uint8_t *)raw)[i]
                           : is_float ? (double)((float *)raw)[i]
                                      : ((int32_t *)raw)[i];
    return matrix;
}

dataset *dataset_load(const char *name, uint64_t seed)
{
    RGS_SCRATCH(scratch);
    const rgs_matrix labels = read_npy(&scratch, name, "labels");
    if (!labels.values)
        return NULL;
    const rgs_matrix observed = read_npy(&scratch, name, "mask");
    dataset *set = dataset_create(labels.rows, 0);
    for (int64_t i = 0; i < set->samples; i++) {
        set->truth[i] = (int32_t)labels.values[i];
        set->classes = RGS_MAX(set->classes, set->truth[i] + 1);
    }
    for (char view[] = "view0"; set->views < DATASET_MAX_VIEWS; view[4]++) {
        const rgs_matrix read = read_npy(&scratch, name, view);
        if (!read.values)
            break;
        double *values = dataset_add_view(set, read.columns)->values;
        for (int64_t i = 0; i < read.rows * read.columns; i++)
            values[i] = observed.values && observed.values[i] == 0 ? NAN : read.values[i];
    }
    return dataset_shuffle(set, seed);
}

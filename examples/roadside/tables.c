/* The paper's Tables II, III and IV. */
#include "study.h"

enum { MOST_COLUMNS = 6, NAME_WIDTH = 14, CELL_WIDTH = 9 };

typedef struct column {
    const char *title, *method;
    subset set;
    double published[3]; /* for the fused sensors, audio alone and the magnetometer alone */
} column;

/* Each list ends with an empty column. */
static const column by_sensor[] = {
    {"RoSuRe", "rosure", LEARNING, {98.29, 88.86, 86.71}},
    {"k-means", "kmeans", LEARNING, {82.29, 52.1, 82.29}},
    {"GMM", "gmm", LEARNING, {77.14, 62.57, 77.14}},
    {"HCA", "hca", LEARNING, {64.57, 40, 64.57}},
    {0},
};
static const column validated[] = {
    {"RoGSuRe", "rogsure", LEARNING, {99.14}},
    {"valid.", "rogsure", VALIDATION, {96.94}},
    {"RoSuRe", "rosure", LEARNING, {98.29}},
    {"valid.", "rosure", VALIDATION, {94.82}},
    {0},
};
static const column compared[] = {
    {"LT-MSC", "ltmsc", LEARNING, {75.43}},
    {"KMLRR", "kmlrr", LEARNING, {77.71}},
    {"KMSSC", "kmssc", LEARNING, {79.14}},
    {"MLRR", "mlrr", LEARNING, {89.14}},
    {"MSSC", "mssc", LEARNING, {98.29}},
    {"RoGSuRe", "rogsure", LEARNING, {99.14}},
    {0},
};
static const char *const setting_names[SETTINGS] = {"defaults", "preset=paper"};

/* The fits behind one row of a table. A column for the validation set shares its neighbour's. */
typedef struct row {
    bool fitted[MOST_COLUMNS];
    outcome outcomes[MOST_COLUMNS];
} row;

static void print_heading(const char *title, const column *columns)
{
    printf("\n%s\n%*s", title, 2 * NAME_WIDTH, "");
    for (const column *c = columns; c->title; c++)
        printf("%*s", CELL_WIDTH, c->title);
    printf("\n");
}

static void print_row(const study *s, const column *columns, setting how, int sensor, row *fits)
{
    for (int i = 0; columns[i].title; i++) {
        const char *method = columns[i].method;
        if (columns[i].set == VALIDATION)
            continue;
        fits->fitted[i] = run_trial(s, method, how, sensor, &fits->outcomes[i]);
        if (!fits->fitted[i])
            (void)fprintf(stderr, "%s, %s: %s\n", method, setting_names[how], rogsure_last_error());
    }
    const char *name = how != DEFAULTS ? "" : sensor == FUSED ? "fused" : s->names[sensor];
    printf("%-*s%-*s", NAME_WIDTH, name, NAME_WIDTH, setting_names[how]);
    for (int i = 0; columns[i].title; i++) {
        const int fit = i - (columns[i].set == VALIDATION);
        if (fits->fitted[fit])
            printf("%*.1f", CELL_WIDTH, fits->outcomes[fit].accuracy[columns[i].set]);
        else
            printf("%*s", CELL_WIDTH, "refused");
    }
    printf("\n");
    (void)fflush(stdout);
}

/* One row for each setting, and one for the paper. The fits last until the next call. */
static const row *print_block(const study *s, const column *columns, int sensor, bool simulated)
{
    static row fits[SETTINGS];
    for (setting how = DEFAULTS; how < SETTINGS; how++)
        print_row(s, columns, how, sensor, &fits[how]);
    if (simulated) {
        printf("%*s%-*s", NAME_WIDTH, "", NAME_WIDTH, "published");
        for (const column *c = columns; c->title; c++)
            printf("%*.1f", CELL_WIDTH, c->published[sensor - FUSED]);
        printf("\n");
    }
    return fits;
}

static void print_confusion(const study *s, const char *title, setting how, const outcome *result)
{
    printf("\n%s, %s: classes down, matched clusters across (learning | validation)\n", title,
           setting_names[how]);
    int32_t columns = s->classes; /* and one more if a sample's cluster has no class */
    for (int32_t i = 0; i < SUBSETS * s->classes; i++)
        if (result->confusion[i % SUBSETS][i / SUBSETS][s->classes])
            columns = s->classes + 1;
    for (int32_t truth = 0; truth < s->classes; truth++)
        for (subset set = LEARNING; set < SUBSETS; set++) {
            for (int32_t named = 0; named < columns; named++)
                if (result->confusion[set][truth][named])
                    printf(" %3d", result->confusion[set][truth][named]);
                else
                    printf("   .");
            printf(set == LEARNING ? "  |" : "\n");
        }
}

void print_sensor_table(const study *s, bool simulated)
{
    print_heading("Table II: each sensor alone, and all fused", by_sensor);
    for (int sensor = 0; sensor < s->view_count; sensor++)
        print_block(s, by_sensor, sensor, simulated);
    print_block(s, by_sensor, FUSED, simulated);
}

void print_validation_table(const study *s, bool simulated, bool brief)
{
    print_heading("Table III: the learning set, and the validation set", validated);
    const row *fits = print_block(s, validated, FUSED, simulated);
    for (int i = 0; validated[i].title; i += SUBSETS)
        for (setting how = DEFAULTS; how < SETTINGS; how++) {
            if (fits[how].fitted[i])
                print_confusion(s, validated[i].title, how, &fits[how].outcomes[i]);
            if (brief)
                return;
        }
}

void print_comparison_table(const study *s, bool simulated)
{
    print_heading("Table IV: multimodal subspace methods", compared);
    print_block(s, compared, FUSED, simulated);
}

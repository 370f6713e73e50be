/* Prints the tables of the paper's vehicle study for labelled views: see docs/study.md. */
#include <unistd.h>

#include "study.h"

static const char usage[] =
    "study [-l COUNT] [-s SEED] [-p] [-q] LABELS.npy (NAME VIEW.npy PAPER.npy COMPONENTS)...\n"
    "  VIEW.npy    one sensor's features, for the defaults\n"
    "  PAPER.npy   those for preset=paper, which keeps at most COMPONENTS principal components\n"
    "  -l COUNT    learn from this many samples of each class; 0, the default, takes 64%\n"
    "  -s SEED     seeds the split\n"
    "  -p          the views are the simulator's audio and magnetic: add the paper's figures\n"
    "  -q          quick: Table III alone, with one confusion matrix";

static void print_introduction(const study *s, bool simulated)
{
    if (simulated)
        puts("These passes are simulated, and do not reproduce the paper's result. Its figures\n"
             "(published) come from real recordings that are not public.\n");
    printf("Accuracy in %% for %d classes: %d samples clustered without labels, %d to validate.\n",
           s->classes, s->learning, s->samples - s->learning);
    for (int t = 0; t < s->view_count; t++)
        printf("  %s: %d features; %d principal components under preset=paper\n", s->names[t],
               (int)s->views[DEFAULTS][t].features, (int)s->views[PAPER][t].features);
}

int main(int argc, char **argv)
{
    int32_t per_class = 0, seed = 1;
    bool simulated = false, quick = false;
    for (int flag; (flag = getopt(argc, argv, "l:s:pq")) != -1;)
        switch (flag) {
        case 'l': per_class = whole_number(optarg, 0, MOST_SAMPLES); break;
        case 's': seed = whole_number(optarg, 0, INT32_MAX); break;
        case 'p': simulated = true; break;
        case 'q': quick = true; break;
        default: fail("usage", usage);
        }
    const int views = (argc - optind) / 4;
    if (views < 1 || argc - optind != 1 + 4 * views || (simulated && views != 2))
        fail("usage", usage);
    if (views > MOST_VIEWS)
        fail("study", "takes at most 8 views");

    study s = {0};
    int32_t *order = split_labels(&s, argv[optind], per_class, (uint64_t)seed);
    for (char **given = argv + optind + 1; *given; given += 4)
        add_view(&s, given[0], given + 1, order, whole_number(given[3], 1, MOST_FEATURES));
    free(order);

    print_introduction(&s, simulated);
    if (!quick)
        print_sensor_table(&s, simulated);
    print_validation_table(&s, simulated, quick);
    if (!quick)
        print_comparison_table(&s, simulated);
    free_study(&s);
    return 0;
}

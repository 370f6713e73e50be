/* The default fit on real descriptors with a tenth of their entries replaced by spikes.
 * bench/promises.py has more sets and seeds. */
#include "support/check.h"

#include "support/errors.h"

enum { SEEDS = 2 }; /* one has spikes of both signs, and one only positive ones */

static double accuracy_of_fit(const dataset *set, int seed)
{
    rogsure_config *config = make_config("clusters=%d seed=%d", (int)set->classes, seed);
    rogsure_model *model;
    double accuracy = 0;
    assert_ok(rogsure_fit(set->data, config, &model));
    assert_ok(model_accuracy(model, set, &accuracy));
    rogsure_model_free(model);
    rogsure_config_free(config);
    return accuracy;
}

static void loses_little(void **name)
{
    double clean = 0, spiked = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        dataset *set = real_set_or_skip(*name, (uint64_t)seed);
        clean += accuracy_of_fit(set, seed) / SEEDS;
        for (int64_t t = 0; t < set->views; t++)
            add_spikes(&set->view[t], 0.1, seed % 2 ? 0.5 : 0, (uint64_t)seed);
        spiked += accuracy_of_fit(set, seed) / SEEDS;
        dataset_free(set);
    }
    print_message("%s: %.3f clean, %.3f with spikes\n", (const char *)*name, clean, spiked);
    assert_at_least(spiked, clean - 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(loses_little, "handwritten"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

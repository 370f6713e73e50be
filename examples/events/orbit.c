/* Tells dangerous objects in orbit from safe ones, by a radar, a telescope or both.
 *
 *     orbit [OPTION VALUE]... */
#include "../check.h"
#include "trial.h"

enum { RUNS = 5 };

int main(int argc, char **argv)
{
    static const char *const titles[SETTINGS] = {[FUSED] = "both sensors",
                                                 [RADAR_ALONE] = "radar alone",
                                                 [TELESCOPE_DEAD] = "telescope dead, recovered",
                                                 [TELESCOPE_ALONE] = "telescope alone",
                                                 [RADAR_DEAD] = "radar dead, recovered"};
    rogsure_config *config;
    check(rogsure_config_create(&config));
    for (int a = 1; a < argc; a += 2)
        check(rogsure_config_set(config, argv[a], argv[a + 1]));
    double percent[SETTINGS];
    sky_trials(RUNS, config, percent);
    for (int s = 0; s < SETTINGS; s++)
        printf("%-26s %.1f%% right\n", titles[s], percent[s]);
    rogsure_config_free(config);
    return EXIT_SUCCESS;
}

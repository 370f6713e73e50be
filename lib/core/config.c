#include "core/options.h"

rogsure_status rogsure_config_create(rogsure_config **config)
{
    RGS_REQUIRE_OUTPUT(config);
    RGS_SCRATCH(memory);
    return RGS_PUBLISH(&(rogsure_config){0}, &memory, config);
}

void rogsure_config_free(rogsure_config *config)
{
    if (!config)
        return;
    for (int option = 0; option < RGS_OPTION_COUNT; option++)
        rgs_arena_free(&config->settings[option].memory);
    rgs_arena_free(&config->memory);
}

rogsure_status rogsure_config_set_double(rogsure_config *config, const char *name, double value)
{
    return rogsure_config_set_list(config, name, &value, 1);
}

/* No integer option reaches 2^53, so a value that the conversion rounds is refused anyway. */
rogsure_status rogsure_config_set_int(rogsure_config *config, const char *name, int64_t value)
{
    return rogsure_config_set_double(config, name, (double)value);
}

rogsure_status rogsure_config_on_progress(rogsure_config *config,
                                          rogsure_progress_callback callback, void *user)
{
    RGS_REQUIRE(config);
    config->progress = callback;
    config->progress_user = user;
    return ROGSURE_OK;
}

rogsure_status rogsure_config_on_cancel(rogsure_config *config, rogsure_cancel_callback callback,
                                        void *user)
{
    RGS_REQUIRE(config);
    config->cancel = callback;
    config->cancel_user = user;
    return ROGSURE_OK;
}

rogsure_status rogsure_config_on_log(rogsure_config *config, rogsure_log_callback callback,
                                     void *user)
{
    RGS_REQUIRE(config);
    config->log = callback;
    config->log_user = user;
    return ROGSURE_OK;
}

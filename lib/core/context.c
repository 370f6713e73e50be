#include "core/context.h"

#include <math.h>

#include <rogsure/machine.h>

#include "core/numbers.h"
#include "core/team.h"

rgs_context rgs_context_open(const rogsure_config *config)
{
    const rgs_isa widest = (rgs_isa)rgs_option_or(config, RGS_OPT_INSTRUCTIONS, RGS_ISA_AVX512);
    const double threads = rgs_option_or(config, RGS_OPT_THREADS, (double)rogsure_usable_cores());
    return (rgs_context){
        .config = config,
        .threads = (int)fmin(threads, rgs_affordable_threads()),
        .isa = RGS_MIN(widest, rgs_isa_supported()),
        .seed = (uint64_t)rgs_option_integer(config, RGS_OPT_SEED),
    };
}

void rgs_context_close(rgs_context *context)
{
    rgs_team_stop(context->team);
    rogsure_report_free(context->report);
}

rogsure_status rgs_progress(const rgs_context *context, const char *stage, double fraction)
{
    const rogsure_config *config = context->config;
    if (config && config->progress && stage)
        config->progress(config->progress_user, stage, fraction);
    if (config && config->cancel && config->cancel(config->cancel_user))
        return RGS_FAIL(ROGSURE_ERROR_CANCELLED, "cancelled by the caller");
    return ROGSURE_OK;
}

rogsure_status rgs_check_memory(const rgs_context *context, const char *what, double bytes)
{
    const double limit =
        rgs_option_or(context->config, RGS_OPT_MEMORY_LIMIT, rgs_machine_memory() / 2);
    if (bytes > limit)
        return RGS_FAIL(ROGSURE_ERROR_TOO_LARGE,
                        "%s needs about %.6g MB, but option 'memory_limit' allows %.6g MB", what,
                        bytes / 1e6, limit / 1e6);
    return ROGSURE_OK;
}

rogsure_status rgs_read_clusters(const rgs_context *context, int64_t samples, bool can_estimate,
                                 int64_t *clusters)
{
    *clusters = (int64_t)rgs_option_or(context->config, RGS_OPT_CLUSTERS, 0);
    if (*clusters == 0 && !can_estimate)
        return RGS_FAIL(
            ROGSURE_ERROR_OPTION,
            "this method cannot estimate the number of clusters: set option 'clusters'");
    if (*clusters > samples)
        return RGS_FAIL(ROGSURE_ERROR_OPTION,
                        "option 'clusters' is %" PRId64 ", but there are only %" PRId64
                        " distinct, usable samples",
                        *clusters, samples);
    return ROGSURE_OK;
}

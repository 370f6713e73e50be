/* The state of one public call: its config, threads and report. */
#ifndef RGS_CORE_CONTEXT_H
#define RGS_CORE_CONTEXT_H

#include <fenv.h>

#include <rogsure/report.h>

#include "core/isa.h"
#include "core/options.h"

typedef struct rgs_context {
    const rogsure_config *config; /* NULL for the defaults */
    int threads;                  /* workers are numbered 0..threads-1; the caller is 0 */
    rgs_isa isa;
    uint64_t seed;
    bool muted;             /* while set, nothing enters the report: for trial runs */
    rogsure_report *report; /* created by its first entry */
    struct rgs_team *team;  /* started by the first parallel loop */
} rgs_context;

/* Until the scope ends, no floating-point exception traps: LAPACK divides by zero on purpose, and
 * NaN marks missing data. The host then gets its own modes and flags back. */
#define RGS_WITHOUT_TRAPS()                                                           \
    __attribute__((cleanup(rgs_restore_traps), unused)) const fenv_t rgs_host_traps = \
        rgs_suspend_traps()

static inline fenv_t rgs_suspend_traps(void)
{
    fenv_t host;
    (void)feholdexcept(&host);
    return host;
}

static inline void rgs_restore_traps(const fenv_t *host)
{
    (void)fesetenv(host);
}

/* Declares a context whose threads are joined when its scope ends, which keeps fork safe. */
#define RGS_CONTEXT(name, config) \
    RGS_WITHOUT_TRAPS();          \
    __attribute__((cleanup(rgs_context_close))) rgs_context name = rgs_context_open(config)

rgs_context rgs_context_open(const rogsure_config *config);
void rgs_context_close(rgs_context *context);

/* Polls the cancel callback and, unless `stage` is NULL, reports progress. Not for workers. */
rogsure_status rgs_progress(const rgs_context *context, const char *stage, double fraction);

/* Refuses, with the figure, work that needs more than the option memory_limit allows. */
rogsure_status rgs_check_memory(const rgs_context *context, const char *what, double bytes);

/* Reads the option `clusters` and refuses more clusters than samples. "auto" gives 0 if the caller
 * can estimate the number, and is refused otherwise. */
rogsure_status rgs_read_clusters(const rgs_context *context, int64_t samples, bool can_estimate,
                                 int64_t *clusters);

#endif

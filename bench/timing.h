/* What every benchmark needs: a clock, stated conditions, and stopping at a failure. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <rogsure/rogsure.h>

/* NULL unless the BLAS is OpenBLAS. Aliased, since its cblas.h declares them too. */
char *blas_kernel_name(void) __asm__("openblas_get_corename") __attribute__((weak));
void blas_set_threads(int threads) __asm__("openblas_set_num_threads") __attribute__((weak));

static inline void require_ok(rogsure_status status)
{
    if (status == ROGSURE_OK)
        return;
    (void)fprintf(stderr, "%s\n", rogsure_last_error());
    exit(EXIT_FAILURE);
}

/* Wall-clock time from an arbitrary start. */
static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* A config with the thread count given as the first argument, or 1. Gives OpenBLAS as many threads,
 * for direct calls to it, and prints the conditions. */
static inline rogsure_config *start_benchmark(int argc, char **argv)
{
    const char *threads = argc > 1 ? argv[1] : "1";
    rogsure_config *config;
    require_ok(rogsure_config_create(&config));
    require_ok(rogsure_config_set(config, "threads", threads));
    if (blas_set_threads)
        blas_set_threads((int)strtol(threads, NULL, 10));
    printf("librogsure %s; threads: %s; OpenBLAS kernel: %s\n", rogsure_version(), threads,
           blas_kernel_name ? blas_kernel_name() : "none (another BLAS)");
    return config;
}

#endif

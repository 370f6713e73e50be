#include "linalg/vendor.h"

#include <cblas.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "core/numbers.h"

/* Each of these is NULL unless its library is in the process. Some headers declare OpenBLAS's. */
/* NOLINTBEGIN(readability-redundant-declaration) */
#define OPTIONAL __attribute__((weak))
OPTIONAL char *openblas_get_config(void);
OPTIONAL int openblas_get_parallel(void);
OPTIONAL int openblas_get_num_threads(void);
OPTIONAL int MKL_Set_Num_Threads_Local(int threads);
OPTIONAL bool bli_info_get_enable_pthreads(void);
OPTIONAL int omp_get_max_threads(void);
OPTIONAL void omp_set_num_threads(int threads);
OPTIONAL int omp_get_supported_active_levels(void);
OPTIONAL int omp_get_max_active_levels(void);
OPTIONAL void omp_set_max_active_levels(int levels);
OPTIONAL int dladdr(const void *address, Dl_info *info);
/* NOLINTEND(readability-redundant-declaration) */

enum { SERIAL_BUILD, PTHREAD_BUILD }; /* what openblas_get_parallel returns */

/* OpenBLAS crashes when it runs out of buffers. It has two for each of the MAX_THREADS it was built
 * for, and at least 50. Its own threads may hold half, and we leave some of the rest to the host.
 */
int rgs_blas_capacity(void)
{
    if (MKL_Set_Num_Threads_Local && !openblas_get_config)
        return INT_MAX / 2;
    /* The serial build can hand one buffer to two callers, who then get wrong results. */
    if (openblas_get_parallel && openblas_get_parallel() == SERIAL_BUILD)
        return 1;
    /* Any other BLAS counts as the usual build of OpenBLAS, which a wrapper may hide. */
    const char *built = openblas_get_config ? strstr(openblas_get_config(), "MAX_THREADS=") : NULL;
    const int threads = built ? (int)strtol(built + strlen("MAX_THREADS="), NULL, 10) : 64;
    return RGS_MAX(threads, 25) * 3 / 4;
}

rgs_thread_settings rgs_suspend_blas_threads(void)
{
    rgs_thread_settings host = {0};
    if (omp_set_num_threads) {
        host.openmp_threads = omp_get_max_threads();
        omp_set_num_threads(1);
    }
    /* BLIS ignores that count, but not the levels. They are per thread since OpenMP 5, which also
     * brought the function tested here. */
    if (omp_get_supported_active_levels) {
        host.openmp_levels = omp_get_max_active_levels();
        omp_set_max_active_levels(0);
    }
    if (MKL_Set_Num_Threads_Local)
        host.mkl_threads = MKL_Set_Num_Threads_Local(1);
    return host;
}

void rgs_restore_blas_threads(const rgs_thread_settings *host)
{
    if (MKL_Set_Num_Threads_Local)
        MKL_Set_Num_Threads_Local(host->mkl_threads);
    if (omp_get_supported_active_levels)
        omp_set_max_active_levels(host->openmp_levels);
    if (omp_set_num_threads)
        omp_set_num_threads(host->openmp_threads);
}

static bool is_blis, blis_starts_threads;

/* Debian's libblas.so of BLIS exports no name of its own, so its folder has to tell. BLIS uses one
 * thread unless the environment asks for more. */
__attribute__((constructor)) static void look_for_blis(void)
{
    Dl_info library;
    char path[PATH_MAX];
    if (!dladdr || !dladdr((const void *)cblas_dgemm, &library) ||
        !realpath(library.dli_fname, path))
        *path = 0;
    is_blis = bli_info_get_enable_pthreads || strstr(path, "/blis-");
    const bool has_pthreads = bli_info_get_enable_pthreads ? bli_info_get_enable_pthreads()
                                                           : strstr(path, "/blis-pthread/") != NULL;
    const char *own = getenv("BLIS_NUM_THREADS"), *asked = own ? own : getenv("OMP_NUM_THREADS");
    blis_starts_threads = has_pthreads && asked && strtol(asked, NULL, 10) > 1;
}

rgs_unthreaded rgs_blas_unthreaded(void)
{
    if (is_blis)
        return blis_starts_threads ? RGS_VECTORS_ONLY : RGS_WHOLE_PRODUCTS;
    if (MKL_Set_Num_Threads_Local)
        return RGS_WHOLE_PRODUCTS;
    if (openblas_get_parallel &&
        (openblas_get_parallel() != PTHREAD_BUILD || openblas_get_num_threads() == 1))
        return RGS_WHOLE_PRODUCTS;
    return RGS_SMALL_TILES; /* which also speed up the reference BLAS */
}

/* What differs between the libraries that provide BLAS. The loader may supply another one than we
 * were built with, so all of it is found out at run time. */
#ifndef RGS_LINALG_VENDOR_H
#define RGS_LINALG_VENDOR_H

/* How many threads may be in the BLAS at once. Only one thread at a time may ask. */
int rgs_blas_capacity(void);

/* What a thread had asked of MKL and OpenMP. */
typedef struct rgs_thread_settings {
    int mkl_threads, openmp_threads, openmp_levels;
} rgs_thread_settings;

/* Tells MKL and OpenMP to start no threads for the calling thread, and undoes that. Our own threads
 * fill the cores already, and those of OpenMP hang in the child of a fork. */
rgs_thread_settings rgs_suspend_blas_threads(void);
void rgs_restore_blas_threads(const rgs_thread_settings *host);

/* The pthread builds of OpenBLAS and BLIS have no such switch. This is the largest kind of product
 * that stays on the calling thread. */
typedef enum rgs_unthreaded {
    RGS_WHOLE_PRODUCTS,
    RGS_SMALL_TILES, /* OpenBLAS threads larger ones, and for one caller at a time */
    RGS_VECTORS_ONLY /* BLIS starts threads for every product of matrices, however small */
} rgs_unthreaded;

rgs_unthreaded rgs_blas_unthreaded(void);

#endif

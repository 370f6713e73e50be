/* The gate that every call of BLAS or LAPACK passes. It does three things for the whole process:
 *  - It admits only as many threads at once as the BLAS can serve. The others wait.
 *  - It keeps the BLAS from starting threads, where that can be said for one caller alone.
 *  - It makes fork wait until nobody is inside, so that the child inherits no held lock. */
#ifndef RGS_LINALG_GATE_H
#define RGS_LINALG_GATE_H

#include "linalg/vendor.h"

/* Until the scope ends, this thread may call BLAS and LAPACK. In it, run no callback and no
 * parallel loop, and do not pass the gate again: each could wait for ever. */
#define RGS_BLAS_TURN()                                                                   \
    __attribute__((cleanup(rgs_leave_blas), unused)) const rgs_thread_settings rgs_host = \
        rgs_enter_blas()

rgs_thread_settings rgs_enter_blas(void);
void rgs_leave_blas(const rgs_thread_settings *host);

#endif

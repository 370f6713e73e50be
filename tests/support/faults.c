#include "support/faults.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

static _Atomic int64_t countdown[FAULT_KINDS], held;
static _Thread_local bool arms;

/* Relaxed, since an ordering between threads here would hide races from ThreadSanitizer. */
static int64_t add(_Atomic int64_t *counter, int64_t change)
{
    return atomic_fetch_add_explicit(counter, change, memory_order_relaxed) + change;
}

void fault_arm(fault kind, int64_t step)
{
    arms = true;
    countdown[kind] = step;
}

bool fault_strikes(fault kind)
{
    return add(&countdown[kind], -1) == 0;
}

bool fault_disarm(fault kind)
{
    return atomic_exchange(&countdown[kind], 0) <= 0;
}

int64_t resources_held(int64_t change)
{
    return add(&held, change);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker's --wrap dictates the names. */
int __real_posix_memalign(void **memory, size_t alignment, size_t size);
int __wrap_posix_memalign(void **memory, size_t alignment, size_t size);
void __real_free(void *memory);
void __wrap_free(void *memory);

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size)
{
    const bool fails =
        fault_strikes(FAULT_ALLOCATION) || (!arms && fault_strikes(FAULT_WORKER_ALLOCATION));
    const int error = fails ? ENOMEM : __real_posix_memalign(memory, alignment, size);
    resources_held(error == 0);
    return error;
}

void __wrap_free(void *memory)
{
    resources_held(memory ? -1 : 0);
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

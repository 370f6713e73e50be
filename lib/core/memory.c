#include "core/memory.h"

#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <rogsure/machine.h>

enum { CACHE_LINE = 64, LARGE = 1 << 20 };

/* OpenBLAS maps 128 MB for each thread that calls it, and retries for ever if it cannot. */
enum { BLAS_ROOM = 144 << 20, CAP_PER_THREAD = 1 << 30 };

/* Occupies the cache line before the array. */
struct rgs_block {
    struct rgs_block *next;
    size_t bytes;
};

/* Bytes in the large blocks of all calls and handles. */
static _Atomic size_t held;

double rgs_machine_memory(void)
{
    return (double)rogsure_usable_memory();
}

static double address_cap(void)
{
    struct rlimit cap;
    return getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY ? (double)cap.rlim_cur
                                                                            : INFINITY;
}

double rgs_affordable_threads(void)
{
    return fmax(floor(address_cap() / CAP_PER_THREAD), 1);
}

/* Asking the system is slow, so a thread does it at first, and then after every LARGE bytes. */
static bool leaves_blas_room(size_t bytes)
{
    static _Thread_local size_t unchecked = LARGE;
    unchecked += bytes;
    if (unchecked < LARGE)
        return true;
    const double room = rgs_affordable_threads() * BLAS_ROOM;
    if (isfinite(room)) {
        void *probe = mmap(NULL, (size_t)room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (probe == MAP_FAILED || munmap(probe, (size_t)room) != 0)
            return false;
    }
    unchecked = 0;
    return true;
}

static struct rgs_block *acquire(size_t bytes)
{
    /* The system grants more than it has, and kills the process that uses it. */
    if (bytes >= LARGE && (double)(held + bytes) > 0.9 * rgs_machine_memory())
        return NULL;
    void *memory;
    if (posix_memalign(&memory, CACHE_LINE, CACHE_LINE + bytes) != 0)
        return NULL;
    if (!leaves_blas_room(bytes)) {
        free(memory);
        return NULL;
    }
    struct rgs_block *block = memory;
    block->bytes = bytes;
    if (bytes >= LARGE)
        held += bytes;
    return block;
}

static void release(struct rgs_block *block)
{
    if (block->bytes >= LARGE)
        held -= block->bytes;
    free(block);
}

void *rgs_alloc_raw(rgs_arena *arena, int64_t count, size_t size)
{
    if (arena->status != ROGSURE_OK)
        return NULL;
    const bool overflows = count < 0 || (uint64_t)count > (PTRDIFF_MAX - CACHE_LINE) / size;
    struct rgs_block *block = overflows ? NULL : acquire((size_t)count * size);
    if (!block) {
        arena->status =
            RGS_FAIL(ROGSURE_ERROR_MEMORY,
                     "out of memory: cannot allocate %" PRId64 " items of %zu bytes", count, size);
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    return (char *)block + CACHE_LINE;
}

void *rgs_alloc(rgs_arena *arena, int64_t count, size_t size)
{
    void *array = rgs_alloc_raw(arena, count, size);
    return array ? memset(array, 0, (size_t)count * size) : NULL;
}

void *rgs_clone(rgs_arena *arena, const void *source, int64_t count, size_t size)
{
    void *array = rgs_alloc_raw(arena, count, size);
    return array && count > 0 ? memcpy(array, source, (size_t)count * size) : array;
}

void rgs_arena_move(rgs_arena *to, rgs_arena *from)
{
    struct rgs_block **end = &from->blocks;
    while (*end)
        end = &(*end)->next;
    *end = to->blocks;
    to->blocks = from->blocks;
    from->blocks = NULL;
}

void *rgs_publish(const void *object, size_t size, rgs_arena *arena)
{
    rgs_arena *own = rgs_clone(arena, object, 1, size);
    if (own)
        rgs_arena_move(own, arena);
    return own;
}

void rgs_arena_free(rgs_arena *arena)
{
    struct rgs_block *block = arena->blocks;
    *arena = (rgs_arena){0};
    while (block) {
        struct rgs_block *next = block->next;
        release(block);
        block = next;
    }
}

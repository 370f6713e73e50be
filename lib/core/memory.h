/* Arenas: every allocation belongs to one, and is freed with it. */
#ifndef RGS_CORE_MEMORY_H
#define RGS_CORE_MEMORY_H

#include "core/error.h"

/* Zero is an empty arena. A failure sticks, so allocate a group of arrays and then test once with
 * RGS_TRY(arena.status). One thread at a time may use an arena. */
typedef struct rgs_arena {
    struct rgs_block *blocks;
    rogsure_status status;
} rgs_arena;

/* Declares an arena that is freed when its scope ends, however it ends. */
#define RGS_SCRATCH(name) __attribute__((cleanup(rgs_arena_free))) rgs_arena name = {0}

/* An array on a cache-line boundary: zeroed, left uninitialised, or copied from `source`. */
#define RGS_ALLOC(arena, type, count) ((type *)rgs_alloc(arena, count, sizeof(type)))
#define RGS_ALLOC_RAW(arena, type, count) ((type *)rgs_alloc_raw(arena, count, sizeof(type)))
#define RGS_CLONE(arena, type, source, count) \
    ((type *)rgs_clone(arena, source, count, sizeof(type)))

void *rgs_alloc(rgs_arena *arena, int64_t count, size_t size);
void *rgs_alloc_raw(rgs_arena *arena, int64_t count, size_t size);
void *rgs_clone(rgs_arena *arena, const void *source, int64_t count, size_t size);

/* Hands all of `from` to `to`. */
void rgs_arena_move(rgs_arena *to, rgs_arena *from);

/* Makes *handle a copy of `object`, which takes over `arena`, and yields the arena's status. The
 * object's first member must be an arena of its own. After a failure *handle is NULL. */
#define RGS_PUBLISH(object, arena, handle) \
    (*(handle) = rgs_publish(object, sizeof *(object), arena), (arena)->status)

void *rgs_publish(const void *object, size_t size, rgs_arena *arena);

/* Leaves the arena empty and usable. It may itself lie in one of its blocks. */
void rgs_arena_free(rgs_arena *arena);

/* rogsure_usable_memory(). Allocation fails before all arenas together hold nine tenths of it. */
double rgs_machine_memory(void);

/* The threads for which allocation leaves BLAS room under RLIMIT_AS; infinite without that cap. */
double rgs_affordable_threads(void);

#endif

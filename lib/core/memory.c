#include "core/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 1 << 21 };

/* Occupies the cache line before the array. */
struct rgs_block {
    struct rgs_block *next;
};

/* Touching a large array for the first time in small pages costs as much as a pass of real work. */
static void prefer_huge_pages(char *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (bytes >= skipped + HUGE_PAGE)
        (void)madvise(memory + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}

void *rgs_alloc_raw(rgs_arena *arena, int64_t count, size_t size)
{
    if (arena->status != ROGSURE_OK)
        return NULL;
    void *memory = NULL;
    if (count < 0 || (uint64_t)count > (PTRDIFF_MAX - CACHE_LINE) / size ||
        posix_memalign(&memory, CACHE_LINE, CACHE_LINE + (size_t)count * size) != 0) {
        arena->status =
            RGS_FAIL(ROGSURE_ERROR_MEMORY,
                     "out of memory: cannot allocate %" PRId64 " items of %zu bytes", count, size);
        return NULL;
    }
    prefer_huge_pages(memory, (size_t)count * size);
    struct rgs_block *block = memory;
    block->next = arena->blocks;
    arena->blocks = block;
    return (char *)memory + CACHE_LINE;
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

void rgs_arena_free(rgs_arena *arena)
{
    struct rgs_block *block = arena->blocks;
    *arena = (rgs_arena){0};
    while (block) {
        struct rgs_block *next = block->next;
        free(block);
        block = next;
    }
}

/* What the kinds of model share in saving and loading. */
#ifndef RGS_CORE_STORAGE_H
#define RGS_CORE_STORAGE_H

#include "core/archive.h"
#include "core/context.h"

/* While loading, allocates `count` items, provided that the file has a word left for each. */
static inline rogsure_status rgs_make_room(rgs_archive *archive, void **items, int64_t count,
                                           size_t size)
{
    if (!archive->arena)
        return ROGSURE_OK;
    RGS_TRY(rgs_archive_expect(archive, count, sizeof(int64_t)));
    *items = rgs_alloc(archive->arena, count, size);
    return archive->arena->status;
}

/* Defines rogsure_NAME_save, _save_memory, _load and _load_memory. After a load,
 * publish(&loaded, &memory, handle) moves the model and its arena into a handle. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared, not evaluated */
#define RGS_DEFINE_STORAGE(name, kind, transfer, publish)                                 \
    rogsure_status rogsure_##name##_save(const rogsure_##name *name, const char *path)    \
    {                                                                                     \
        RGS_REQUIRE(name);                                                                \
        RGS_REQUIRE(path);                                                                \
        return rgs_save_file(kind, transfer, name, path);                                 \
    }                                                                                     \
                                                                                          \
    rogsure_status rogsure_##name##_save_memory(const rogsure_##name *name, void *buffer, \
                                                int64_t capacity, int64_t *size)          \
    {                                                                                     \
        RGS_REQUIRE(name);                                                                \
        RGS_REQUIRE(size);                                                                \
        return rgs_save_memory(kind, transfer, name, buffer, capacity, size);             \
    }                                                                                     \
                                                                                          \
    rogsure_status rogsure_##name##_load(const char *path, rogsure_##name **name)         \
    {                                                                                     \
        RGS_REQUIRE_OUTPUT(name);                                                         \
        RGS_REQUIRE(path);                                                                \
        RGS_WITHOUT_TRAPS();                                                              \
        RGS_SCRATCH(memory);                                                              \
        rogsure_##name loaded = {0};                                                      \
        RGS_TRY(rgs_load_file(kind, transfer, &loaded, &memory, path));                   \
        return publish(&loaded, &memory, name);                                           \
    }                                                                                     \
                                                                                          \
    rogsure_status rogsure_##name##_load_memory(const void *buffer, int64_t size,         \
                                                rogsure_##name **name)                    \
    {                                                                                     \
        RGS_REQUIRE_OUTPUT(name);                                                         \
        RGS_REQUIRE(buffer);                                                              \
        RGS_WITHOUT_TRAPS();                                                              \
        RGS_SCRATCH(memory);                                                              \
        rogsure_##name loaded = {0};                                                      \
        RGS_TRY(rgs_load_memory(kind, transfer, &loaded, &memory, buffer, size));         \
        return publish(&loaded, &memory, name);                                           \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif

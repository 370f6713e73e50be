#include "saved.h"

#include <stdlib.h>
#include <string.h>

#include "fail.h"

static const char *use_of(rogsure_saved_kind kind)
{
    switch (kind) {
    case ROGSURE_SAVED_UOS: return "a model of 'rogsure fit': give it to 'rogsure predict'";
    case ROGSURE_SAVED_DICTIONARY:
        return "the dictionary of a distributed fit, which only the library takes";
    case ROGSURE_SAVED_M2CC:
        return "an M2CC model: give it to 'rogsure m2cc transform' or 'rogsure m2cc predict'";
    case ROGSURE_SAVED_EVENTS: return "a model of events: give it to 'rogsure events predict'";
    }
    return "of a kind that this release does not know";
}

saved_model saved_of(file source)
{
    saved_model saved = {.source = source};
    const char *names;
    int64_t size;
    check_file(source.path, rogsure_saved_describe(source.bytes, (int64_t)source.size, &saved.kind,
                                                   &names, &size));
    for (const char *name = names; name < names + size; name += strlen(name) + 1)
        texts_add_copy(&saved.classes, name);
    return saved;
}

saved_model saved_read(const char *path)
{
    return saved_of(file_load(path));
}

void saved_free(saved_model *saved)
{
    free(saved->source.bytes);
    texts_free(&saved->classes);
}

void saved_require(const saved_model *saved, rogsure_saved_kind wanted)
{
    if (saved->kind != wanted)
        fail("%s is %s", saved->source.path, use_of(saved->kind));
}

rogsure_uos *load_uos(const saved_model *saved)
{
    saved_require(saved, ROGSURE_SAVED_UOS);
    rogsure_uos *uos;
    check_file(saved->source.path,
               rogsure_uos_load_memory(saved->source.bytes, (int64_t)saved->source.size, &uos));
    return uos;
}

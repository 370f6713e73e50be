/* What the libraries take from others, apart from arenas: each can fail, and is counted. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>

#include "support/faults.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker's --wrap dictates the names. */
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;
__typeof__(pthread_join) __real_pthread_join, __wrap_pthread_join;
__typeof__(fopen) __real_fopen64, __wrap_fopen64;
__typeof__(fclose) __real_fclose, __wrap_fclose;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    const int error = fault_strikes(FAULT_THREAD)
                          ? EAGAIN
                          : __real_pthread_create(thread, attributes, run, argument);
    resources_held(error == 0);
    return error;
}

int __wrap_pthread_join(pthread_t thread, void **result)
{
    resources_held(-1);
    return __real_pthread_join(thread, result);
}

/* The name of fopen when files may be large. */
FILE *__wrap_fopen64(const char *path, const char *mode)
{
    errno = ENOMEM;
    FILE *file = fault_strikes(FAULT_ALLOCATION) ? NULL : __real_fopen64(path, mode);
    resources_held(file != NULL);
    return file;
}

int __wrap_fclose(FILE *file)
{
    resources_held(-1);
    return __real_fclose(file);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

/* Statuses, error messages and versions.
 *
 * These rules hold for every call in the library:
 *  - A call that can fail returns a status; rogsure_last_error() then names the cause.
 *  - A handle returned through a `T **` belongs to the caller, who frees it. It is NULL after a
 *    failure. One returned through a `const T **` is borrowed and lives as long as its parent.
 *  - Every free function accepts NULL, and a NULL config means the defaults.
 *  - Arguments come in this order: the model, the data, the config, the outputs, the report. An
 *    output's length must be exact; a `capacity` may be larger than needed.
 *  - A value that its enumeration does not list is refused.
 *  - Matrices are row-major with samples in rows. Indices start at 0.
 *  - Threads may share any handle that they pass as const. */
#ifndef ROGSURE_BASE_H
#define ROGSURE_BASE_H

#include <stdint.h>

#if defined(__GNUC__)
#define ROGSURE_API __attribute__((visibility("default")))
#else
#define ROGSURE_API
#endif

/* clang-format off */
#ifdef __cplusplus
#define ROGSURE_BEGIN_DECLS extern "C" {
#define ROGSURE_END_DECLS }
#else
#define ROGSURE_BEGIN_DECLS
#define ROGSURE_END_DECLS
#endif
/* clang-format on */

/* The number in the soname. It changes only when existing programs would break. */
#define ROGSURE_ABI_VERSION 1

/* Input beyond these limits is refused with ROGSURE_ERROR_TOO_LARGE. */
#define ROGSURE_MAX_SAMPLES 1000000000
#define ROGSURE_MAX_FEATURES 100000000 /* over all views */
#define ROGSURE_MAX_VIEWS 1024
#define ROGSURE_MAX_CLUSTERS 100000
#define ROGSURE_MAX_ENTRIES 100000000000 /* of a sparse matrix */

ROGSURE_BEGIN_DECLS

/* A solver that stops at its iteration limit has not failed: see report.h. */
typedef enum rogsure_status {
    ROGSURE_OK = 0,
    ROGSURE_ERROR_ARGUMENT = 1,  /* NULL, or a size that is zero, negative or mismatched */
    ROGSURE_ERROR_OPTION = 2,    /* an unknown option, or a value that it cannot take */
    ROGSURE_ERROR_DATA = 3,      /* values that cannot be used, such as an infinity */
    ROGSURE_ERROR_TOO_LARGE = 4, /* beyond a limit above, or beyond the option memory_limit */
    ROGSURE_ERROR_MEMORY = 5,    /* an allocation failed */
    ROGSURE_ERROR_IO = 6,        /* a file could not be read or written */
    ROGSURE_ERROR_FORMAT = 7,    /* a saved model is damaged, or is none */
    ROGSURE_ERROR_NUMERICAL = 8, /* a computation broke down */
    ROGSURE_ERROR_CANCELLED = 9  /* the cancel callback asked to stop */
} rogsure_status;

/* The message of this thread's latest failure, "" before the first. Valid until the next one. */
ROGSURE_API const char *rogsure_last_error(void);

/* A short, constant description such as "invalid argument". */
ROGSURE_API const char *rogsure_status_text(rogsure_status status);

/* The release of the loaded library, as "major.minor.patch". */
ROGSURE_API const char *rogsure_version(void);

/* The loaded library's ROGSURE_ABI_VERSION, for bindings to check. */
ROGSURE_API int32_t rogsure_abi_version(void);

ROGSURE_END_DECLS

#endif

/* The Python package's cancel callback. One written in Python would take the interpreter's lock at
 * every poll. */
#include <rogsure/base.h>
#include <stdatomic.h>

ROGSURE_API int32_t rogsure_python_read_flag(void *flag);

int32_t rogsure_python_read_flag(void *flag)
{
    return atomic_load((_Atomic int32_t *)flag);
}

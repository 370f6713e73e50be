/* What this process may use of the machine. On Linux that respects the quotas of its control
 * groups, which is how containers and batch systems limit it. A changed quota is seen within a
 * second. */
#ifndef ROGSURE_MACHINE_H
#define ROGSURE_MACHINE_H

#include <rogsure/base.h>

ROGSURE_BEGIN_DECLS

/* The cores that this thread may run on, or the CPU quota rounded up if that is less. It is the
 * default of the option `threads`. */
ROGSURE_API int64_t rogsure_usable_cores(void);

/* The bytes of physical memory, or the memory quota if that is less. Half of it is the default of
 * the option `memory_limit`. */
ROGSURE_API int64_t rogsure_usable_memory(void);

ROGSURE_END_DECLS

#endif

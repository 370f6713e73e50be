/* Making one step fail, and counting what the libraries hold. The linker sends their calls of the
 * allocator through here. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum fault {
    FAULT_ALLOCATION,
    FAULT_WORKER_ALLOCATION, /* by any thread but the one that arms it */
    FAULT_THREAD,
    FAULT_CANCEL,
    FAULT_NULL,
    FAULT_KINDS
} fault;

/* Step number `step` of this kind, from 1, will fail on whichever thread takes it. */
void fault_arm(fault kind, int64_t step);

/* Counts a step, and says whether it is the one to fail. */
bool fault_strikes(fault kind);

/* Returns whether the armed step was reached. */
bool fault_disarm(fault kind);

/* Adds to the number of blocks, files and threads that are held, and returns it. */
int64_t resources_held(int64_t change);

#endif

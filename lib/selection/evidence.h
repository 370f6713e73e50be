/* Quick tests on the surveyed samples for which geometries are worth trying. */
#ifndef RGS_SELECTION_EVIDENCE_H
#define RGS_SELECTION_EVIDENCE_H

#include "prepare/survey.h"

typedef struct rgs_evidence {
    bool flat;      /* every view has a low rank, but for a trace of noise */
    bool two_sided; /* a sample's best-aligned neighbours often point the opposite way */
    bool wide;      /* every view has features enough for cones, and not all are sparse */
} rgs_evidence;

rogsure_status rgs_gather_evidence(rgs_context *context, const rgs_survey *survey,
                                   rgs_evidence *evidence);

#endif

/* What every step of the selection works on. */
#ifndef RGS_SELECTION_INPUT_H
#define RGS_SELECTION_INPUT_H

#include "prepare/survey.h"

/* Two samples are near copies below this share of the usual squared distance between neighbours. */
#define RGS_NEAR_COPY 0.01

typedef struct rgs_input {
    const rgs_survey *survey;
    rogsure_data data;     /* distinct samples, in random order */
    const int32_t *copies; /* per sample: the caller's rows that it stands for; NULL for one each */
    int64_t clusters;      /* 0 while unknown */
    bool may_have_errors;  /* gross ones, which are to be repaired */
} rgs_input;

#endif

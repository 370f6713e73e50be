/* What the parts of a clustering share. */
#ifndef RGS_MODEL_DICTIONARY_H
#define RGS_MODEL_DICTIONARY_H

#include <rogsure/dictionary.h>

#include "selection/geometry.h"
#include "solvers/coefficients.h"

struct rogsure_dictionary {
    rgs_arena memory;
    int64_t geometry, clusters;
    rgs_preparation preparation;
    rgs_samples atoms;    /* in random order */
    int64_t *fingerprint; /* per atom, of its values as given */
};

/* Per sample of `data`, which is folded: the atom with the same values, or -1. */
rogsure_status rgs_dictionary_find_twins(rgs_context *context, const rogsure_dictionary *dictionary,
                                         const rogsure_data *data, rgs_arena *arena,
                                         const int32_t **twins);

/* The same problem for atoms and samples, so always by the exact search. */
static inline rgs_request rgs_dictionary_request(const rogsure_dictionary *dictionary)
{
    return (rgs_request){.views = dictionary->atoms.views,
                         .penalty = rgs_recipes[dictionary->geometry].penalty,
                         .clusters = dictionary->clusters};
}

/* Refuses prepared rows that no fitted dictionary gives, and whose products could overflow. */
rogsure_status rgs_dictionary_check_rows(const rgs_samples *rows);

/* Refuses a method or a solver that cannot work in parts. */
rogsure_status rgs_dictionary_check_options(const rogsure_config *config);

#endif

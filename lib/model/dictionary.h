/* What the parts of a clustering share. */
#ifndef RGS_MODEL_DICTIONARY_H
#define RGS_MODEL_DICTIONARY_H

#include <rogsure/dictionary.h>

#include "inputs/inputs.h"
#include "selection/geometry.h"

struct rogsure_dictionary {
    rgs_arena memory;
    int64_t geometry, clusters;
    rogsure_inputs inputs;
    rgs_preparation preparation;
    rgs_samples atoms;    /* in random order */
    int64_t *fingerprint; /* per atom, of its values as given */
    int32_t *labels;      /* per atom, from their fit; NULL in a dictionary of format 1 */
    bool by_centres;      /* as in the model of that fit */
};

/* Per sample of `data`, which is folded: the atom with the same values, or -1. */
rogsure_status rgs_dictionary_find_twins(rgs_context *context, const rogsure_dictionary *dictionary,
                                         const rogsure_data *data, rgs_arena *arena,
                                         const int32_t **twins);

/* Where clusters overlap, a few atoms say less of a sample than the centres do. So in a dictionary
 * `by_centres`, this sets to 0 the coefficients in `w` outside each sample's nearest cluster. */
rogsure_status rgs_dictionary_confine(const rogsure_dictionary *dictionary,
                                      const rgs_samples *samples, const rogsure_sparse *w);

/* Refuses prepared rows that no fitted dictionary gives, and whose products could overflow. */
rogsure_status rgs_dictionary_check_rows(const rgs_samples *rows);

/* Refuses a method or a solver that cannot work in parts. */
rogsure_status rgs_dictionary_check_options(const rogsure_config *config);

#endif

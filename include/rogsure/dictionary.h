/* Clustering in parts, for samples that are spread over machines. See docs/distributed.md.
 *
 * Give every call the same options. Only `threads` and the callbacks may differ. */
#ifndef ROGSURE_DICTIONARY_H
#define ROGSURE_DICTIONARY_H

#include <rogsure/config.h>
#include <rogsure/data.h>
#include <rogsure/report.h>
#include <rogsure/sparse.h>

ROGSURE_BEGIN_DECLS

/* The samples (atoms) that explain all others, and the choices that all parts must share: the
 * preparation, the geometry and the atoms' own clusters. Immutable, and independent of its data. */
typedef struct rogsure_dictionary rogsure_dictionary;

/* Makes those choices by a fit of `data`, which should be drawn from all parts. The atoms are its
 * distinct, usable samples, in an order of their own. `report`, which may be NULL, is that fit's.
 * The method must be rogsure, rosure or jssc, and the solver the default one. */
ROGSURE_API rogsure_status rogsure_dictionary_create(const rogsure_data *data,
                                                     const rogsure_config *config,
                                                     rogsure_dictionary **dictionary,
                                                     rogsure_report **report);
ROGSURE_API void rogsure_dictionary_free(rogsure_dictionary *dictionary);

/* Any output may be NULL. */
ROGSURE_API rogsure_status rogsure_dictionary_shape(const rogsure_dictionary *dictionary,
                                                    int64_t *atoms, int64_t *views,
                                                    int64_t *clusters);

/* As for a UoS: see uos.h and docs/format.md. It takes about 4 bytes per atom and feature. */
ROGSURE_API rogsure_status rogsure_dictionary_save(const rogsure_dictionary *dictionary,
                                                   const char *path);
ROGSURE_API rogsure_status rogsure_dictionary_load(const char *path,
                                                   rogsure_dictionary **dictionary);
ROGSURE_API rogsure_status rogsure_dictionary_save_memory(const rogsure_dictionary *dictionary,
                                                          void *buffer, int64_t capacity,
                                                          int64_t *size);
ROGSURE_API rogsure_status rogsure_dictionary_load_memory(const void *buffer, int64_t size,
                                                          rogsure_dictionary **dictionary);

/* Explains any range of the samples, given as `part`. Fills `coefficients` with one samples x atoms
 * matrix for each of the `views` views; free each. `report` may be NULL.
 *
 * A sample is never explained by the atom that has its values. Within the solver's tolerance, its
 * row does not depend on the rest of the part. Time is in samples x atoms x features. */
ROGSURE_API rogsure_status rogsure_dictionary_coefficients(const rogsure_dictionary *dictionary,
                                                           const rogsure_data *part,
                                                           const rogsure_config *config,
                                                           rogsure_sparse **coefficients,
                                                           int64_t views, rogsure_report **report);

/* Clusters the samples by their coefficients, which rogsure_sparse_stack has joined for each view.
 * `labels` has length `samples` and receives 0..k-1, or -1 for a sample that nothing explains.
 *
 * Each takes the cluster whose atoms weigh most in it. `report` may be NULL; it has `clusters` and
 * `converged`. What describes the clusters is in the report of rogsure_dictionary_create. */
ROGSURE_API rogsure_status rogsure_dictionary_cluster(const rogsure_dictionary *dictionary,
                                                      const rogsure_sparse *const *coefficients,
                                                      int64_t views, const rogsure_config *config,
                                                      int32_t *labels, int64_t samples,
                                                      rogsure_report **report);

ROGSURE_END_DECLS

#endif

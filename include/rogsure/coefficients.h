/* Self-representation on its own: RoSuRe, RoGSuRe, JSSC, robust SSC or a comparison method. */
#ifndef ROGSURE_COEFFICIENTS_H
#define ROGSURE_COEFFICIENTS_H

#include <rogsure/config.h>
#include <rogsure/data.h>
#include <rogsure/report.h>
#include <rogsure/sparse.h>

ROGSURE_BEGIN_DECLS

/* Explains each sample as a sparse combination of the samples of `atoms`, or of the other samples
 * if that is NULL. Fills `coefficients` with one samples x atoms matrix for each of the `views`
 * views; free each. `report` may be NULL.
 *
 * Nothing is chosen from the data: unless the option `geometry` is set, rows are only scaled to
 * unit length, and the coefficients refer to those rows. docs/methods.md states the problem. The
 * default solver takes time in samples x atoms x features and stores nothing of that size.
 *
 * The methods of docs/comparison.md and docs/robust-ssc.md take no `atoms`, and low-rank
 * matrices are full. For atoms with the choices of a fit, see dictionary.h. */
ROGSURE_API rogsure_status rogsure_coefficients(const rogsure_data *data, const rogsure_data *atoms,
                                                const rogsure_config *config,
                                                rogsure_sparse **coefficients, int64_t views,
                                                rogsure_report **report);

ROGSURE_END_DECLS

#endif

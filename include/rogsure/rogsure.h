/* librogsure: multi-sensor data fusion by robust subspace recovery. Includes the whole API. */
#ifndef ROGSURE_ROGSURE_H
#define ROGSURE_ROGSURE_H

#include <rogsure/base.h>
#include <rogsure/baselines.h>
#include <rogsure/coefficients.h>
#include <rogsure/config.h>
#include <rogsure/data.h>
#include <rogsure/dictionary.h>
#include <rogsure/events.h>
#include <rogsure/inputs.h>
#include <rogsure/join.h>
#include <rogsure/m2cc.h>
#include <rogsure/machine.h>
#include <rogsure/metrics.h>
#include <rogsure/model.h>
#include <rogsure/pca.h>
#include <rogsure/recovery.h>
#include <rogsure/report.h>
#include <rogsure/saved.h>
#include <rogsure/sparse.h>
#include <rogsure/spectral.h>
#include <rogsure/svm.h>
#include <rogsure/uos.h>
#include <rogsure/wavelet.h>

#endif

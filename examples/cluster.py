"""Cluster what two sensors saw of three kinds of vehicle, then classify new passes."""

import numpy as np

import rogsure

random = np.random.default_rng(0)
kinds = random.integers(3, size=400)
# Each kind spans its own 3-dimensional subspace in each sensor.
audio, magnetic = (
    np.einsum("nd,ndm->nm", random.normal(size=(400, 3)), random.normal(size=(3, 3, width))[kinds])
    for width in (11, 100)
)

model = rogsure.RoGSuRe(n_clusters=3).fit([audio[:300], magnetic[:300]])
predicted = model.predict([audio[300:], magnetic[300:]])
print(f"accuracy of the fit: {rogsure.metrics.accuracy(kinds[:300], model.labels_):.0%}")
print(f"on new samples: {rogsure.metrics.accuracy(kinds[300:], predicted):.0%}")

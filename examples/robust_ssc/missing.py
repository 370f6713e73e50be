"""Cluster gene expression with entries hidden at random. Usage: missing.py [PICTURE]"""

import numpy as np
from matplotlib.figure import Figure
from real_sets import Array, cluster, error, form, load, save

SETS = {"Leukemia": "cancer_leukemia", "Novartis": "cancer_novartis", "St. Jude": "cancer_stjude"}
PERCENTS, MASKS = (0, 10, 20, 30, 40, 50), 5
METHODS = {
    "Dantzig, per sample": form("dantzig", robust_gaps="per-sample"),
    "Dantzig, shared": form("dantzig", robust_gaps="shared"),
    "Default RoGSuRe": {},
}


def hide(x: Array, percent: int, seed: int) -> Array:
    return np.where(100 * np.random.default_rng(seed).random(x.shape) < percent, np.nan, x)


figure = Figure(figsize=(9, 3.2), layout="constrained")
print("Mean error in percent, with this much missing:", *(f"{each}%" for each in PERCENTS))
for axes, (title, name) in zip(figure.subplots(1, 3, sharey=True), SETS.items(), strict=True):
    x, truth = load(name)
    clusters = len(np.unique(truth))
    for (method, options), marker in zip(METHODS.items(), "os^", strict=True):
        errors = np.empty((MASKS, len(PERCENTS)))
        for seed, place in np.ndindex(errors.shape):
            labels = cluster(hide(x, PERCENTS[place], seed), clusters, seed, **options)
            errors[seed, place] = error(truth, labels)
        axes.plot(PERCENTS, errors.mean(axis=0), marker=marker, label=method)
        axes.fill_between(PERCENTS, errors.min(axis=0), errors.max(axis=0), alpha=0.15)
        print(f"{title:10}{method:20}", *(f"{each:5.1f}" for each in errors.mean(axis=0)))
    axes.set(title=f"{title}, {len(x)} samples", xlabel="Missing entries (%)")
first = figure.axes[0]
first.set(ylabel="Error (%)", ylim=(0, None))
figure.legend(*first.get_legend_handles_labels(), loc="outside upper right", ncols=3, frameon=False)
save(figure, "missing.png")

"""Cluster tracked points and images by the affine variant. Usage: affine.py [PICTURE]"""

import numpy as np
from matplotlib.figure import Figure
from real_sets import Array, cluster, error, form, load, save

IMAGE_CLASSES = 5
METHODS = {
    "Affine": form("affine"),
    "Unit rows": form("affine", geometry="plain"),
    "Two-step": form("two-step"),
    "RoGSuRe": {},
}


def first_classes(name: str) -> list[Array]:
    x, truth = load(name)
    return [x[truth < IMAGE_CLASSES], truth[truth < IMAGE_CLASSES]]


tracks, motions, seen = load("hopkins_oc1R2RC", "mask")
hopkins = {
    "1R2RC": load("hopkins_1R2RC"),
    "cars10": load("hopkins_cars10"),
    "oc1R2RC": [np.where(seen, tracks, np.nan), motions],
}
images = {"Yale B": first_classes("yaleb_48x42"), "COIL-20": first_classes("coil20_32x32")}

figure = Figure(figsize=(9, 2.8), layout="constrained")
panels = dict(zip(hopkins, figure.subplots(1, len(hopkins)), strict=True))
print(f"{'Error in percent':16}", *(f"{method:>10}" for method in METHODS))
for name, (x, truth) in (hopkins | images).items():
    found = [cluster(x, len(np.unique(truth)), **options) for options in METHODS.values()]
    print(f"{name:16}", *(f"{error(truth, labels):10.1f}" for labels in found))
    if axes := panels.get(name):
        for label in np.unique(found[0]):
            points = x[found[0] == label]  # x and y in each frame
            axes.plot(points[:, 0::2].T, points[:, 1::2].T, color=f"C{label}", linewidth=0.5)
        axes.set(title=f"{name}: {error(truth, found[0]):.1f}% wrong", xticks=[], yticks=[])
        axes.invert_yaxis()
save(figure, "affine.png")

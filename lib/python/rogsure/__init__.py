"""Multi-sensor subspace clustering.

model = rogsure.RoGSuRe(n_clusters=7).fit([audio, magnetic])
model.labels_, model.predict([new_audio, new_magnetic])
"""

from . import _library, features, metrics
from ._data import sample_ids
from ._estimators import (
    HCA,
    JSSC,
    KMLRR,
    KMSSC,
    LTMSC,
    MLRR,
    MSSC,
    Clustering,
    GaussianMixture,
    KMeans,
    KNNSpectral,
    Recovery,
    RobustSSC,
    RoGSuRe,
    RoSuRe,
    SubspaceClassifier,
)
from ._events import EventFusion
from ._inputs import Heading
from ._m2cc import KCCA, KMCCA, KPCA, M2CC, wavelet_views
from ._report import FitWarning, Report
from ._scenario import Scenario
from ._steps import (
    PrincipalComponents,
    affinity,
    coefficients,
    fuse,
    gmm,
    hca,
    kmeans,
    pca,
    spectral_cluster,
)
from ._svm import CrammerSingerSVM
from ._uos import UoS
from .features import mfcc

__version__: str = _library.c.version()

__all__ = [
    "HCA",
    "JSSC",
    "KCCA",
    "KMCCA",
    "KMLRR",
    "KMSSC",
    "KPCA",
    "LTMSC",
    "M2CC",
    "MLRR",
    "MSSC",
    "Clustering",
    "CrammerSingerSVM",
    "EventFusion",
    "FitWarning",
    "GaussianMixture",
    "Heading",
    "KMeans",
    "KNNSpectral",
    "PrincipalComponents",
    "Recovery",
    "Report",
    "RoGSuRe",
    "RoSuRe",
    "RobustSSC",
    "Scenario",
    "SubspaceClassifier",
    "UoS",
    "affinity",
    "coefficients",
    "features",
    "fuse",
    "gmm",
    "hca",
    "kmeans",
    "metrics",
    "mfcc",
    "pca",
    "sample_ids",
    "spectral_cluster",
    "wavelet_views",
]

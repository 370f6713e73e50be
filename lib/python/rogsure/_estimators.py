"""The scikit-learn estimators. Their parameters come from the library's table of options."""

from collections.abc import Callable
from ctypes import byref
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin

from ._base import ViewsClassifier, ViewsEstimator, with_keywords
from ._config import CLUSTERING_OPTIONS, Config
from ._data import Data, Sparse, to_scipy
from ._inputs import numeric_categories
from ._library import Floats, Handle, Labels, c, outputs
from ._report import Report, read_report, warn
from ._tables import Views
from ._uos import UoS


def _all_options_but(*fixed: str) -> dict[str, str]:
    return {name: name for name in (*CLUSTERING_OPTIONS, "verbose") if name not in fixed}


def _fit(data: Data, config: Config) -> tuple[Handle, Labels]:
    model, labels = Handle("model"), np.empty(data.samples, np.int32)
    config.run(c.fit, data, config, byref(model))
    c.model_labels(model, labels.ctypes, data.samples)
    return model, labels


def _graph(function: Callable[..., None], *arguments: object) -> "Sparse | None":
    try:
        matrix = outputs(function, *arguments)
    except ValueError:  # the method builds none
        return None
    return to_scipy(matrix)


@dataclass(frozen=True)
class Recovery:
    """X = clean + errors, in the units of X. Each is an array, or a list or dict as in the fit."""

    clean: Any
    errors: Any
    report: Report


class _Estimator(ViewsEstimator):
    """An estimator with options as parameters, and a fitted `uos_`."""

    uos_: UoS
    _fitted = "uos_"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _apply(self, function: Callable[..., NDArray[Any]], X: Views) -> NDArray[Any]:
        data = self._read(X)
        return function(self.uos_, data, **self._options() | {"random_state": None})

    def _predict(self, X: Views) -> Labels:
        state = self.__dict__
        if "uos_" in state and "feature_names_in_" not in state:
            settings = state.get("min_confidence"), state.get("instructions")
            labels = self.uos_._predict_few(X, settings)
            if labels is not None:
                return labels
        return self._apply(UoS.predict, X)

    def score_samples(self, X: Views) -> Floats:
        """How well each sample fits its cluster, from 0, an outlier, to 1."""
        return self._apply(UoS.confidence, X)


class Clustering(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, _Estimator):
    """Clusters one view, or a list or dict of views of the same samples. NaN marks a missing entry.

    Parameters
    ----------
    n_clusters : int or None
        None estimates the number.
    verbose : bool
        Prints progress and the choices of the fit to standard error.
    **options
        Any clustering option, such as `method`, `rho` or `pca=[11, 100]`. None is its default.

    Attributes
    ----------
    labels_ : the cluster of each sample, from 0, or -1 if it has nothing usable
    ids_ : the ID of each of those samples, if X has DataFrames
    n_clusters_ : the number given or estimated
    coefficients_ : a sparse W for each view, whose row j explains sample j; None without a graph
    affinity_matrix_ : the sparse graph that was cut, or None
    inputs_ : a Heading for each view
    report_ : Report
    uos_ : UoS
    """

    _parameters = _all_options_but()

    @with_keywords(_parameters)
    def __init__(
        self, n_clusters: int | None = None, *, verbose: bool = False, **options: Any
    ) -> None:
        self._store(n_clusters=n_clusters, verbose=verbose, **options)

    def fit(self, X: Views, y: object = None) -> Self:
        """Clusters X; y is ignored."""
        self._fit_options = self._options()
        model, self.labels_ = _fit(*self._start_fit(X))
        self._model: Handle | None = model
        _, views, self.n_clusters_ = outputs(c.model_shape, model)
        self._n_features_out = self.n_clusters_
        matrices = [_graph(c.model_coefficients, model, view) for view in range(views)]
        self.coefficients_ = [matrix for matrix in matrices if matrix is not None] or None
        self.affinity_matrix_ = _graph(c.model_affinity, model)
        c.model_uos(model, byref(uos := Handle("uos")))
        self.uos_ = UoS(uos)
        self.report_ = read_report(outputs(c.model_report, model))
        return self

    def predict(self, X: Views) -> Labels:
        """The cluster of each new sample; -1 if it is unusable or below `min_confidence`."""
        return self._predict(X)

    def transform(self, X: Views) -> Floats:
        """Scores, samples x clusters. The highest is the predicted cluster."""
        return self._apply(UoS.scores, X)

    def recover(self, X: Views) -> Recovery:
        """Splits the fitted X into its clean part L and its gross errors E."""
        names = [heading.name for heading in self.inputs_]
        if isinstance(X, dict) and X.keys() == set(names):
            X = {name: X[name] for name in names}
        data, config = self._read(X), Config(self._fit_options)
        model, recovery = self._model, Handle("recovery")
        if model is None:  # unpickled
            model, labels = _fit(data, config)
            if not np.array_equal(labels, self.labels_):
                raise ValueError("X does not give the pickled labels: fit it again to recover it")
        config.run(c.recover, model, data, config, byref(recovery))
        clean, errors = ([np.empty((data.samples, m)) for m in self._widths] for _ in range(2))
        for view in range(len(clean)):
            c.recovery_clean(recovery, view, clean[view].ctypes, clean[view].size)
            c.recovery_errors(recovery, view, errors[view].ctypes, errors[view].size)
            for j, numbers in numeric_categories(self.inputs_[view]).items():
                codes = np.nan_to_num(clean[view][:, j], nan=-1).astype(int)
                clean[view][:, j] = np.take([*numbers, np.nan], codes)
        report = read_report(outputs(c.recovery_report, recovery))
        if data.is_single:
            return Recovery(clean[0], errors[0], report)
        if None in names:
            return Recovery(clean, errors, report)
        named = [dict(zip(names, part, strict=True)) for part in (clean, errors)]
        return Recovery(named[0], named[1], report)

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = super().__getstate__()
        return state | {"_model": None} if "_model" in state else state


class _Method(Clustering):
    """Clustering with the option `method` fixed. A subclass only has to name it."""

    _method: str
    _parameters = _all_options_but("method")

    @with_keywords(_parameters)
    def __init__(
        self, n_clusters: int | None = None, *, verbose: bool = False, **options: Any
    ) -> None:
        super().__init__(n_clusters, verbose=verbose, **options)

    def _options(self) -> dict[str, Any]:
        return super()._options() | {"method": self._method}


class _Baseline(_Method):
    """A method that cannot estimate the number of clusters. The default is scikit-learn's."""

    @with_keywords(_Method._parameters)
    def __init__(self, n_clusters: int = 8, *, verbose: bool = False, **options: Any) -> None:
        super().__init__(n_clusters, verbose=verbose, **options)


class RoGSuRe(_Method):
    """Robust group subspace recovery: the views share a sparsity pattern. See Clustering."""

    _method = "rogsure"


class RoSuRe(_Method):
    """Robust subspace recovery of each view alone, then fusion. See Clustering."""

    _method = "rosure"


class JSSC(_Method):
    """Joint sparse subspace clustering. See Clustering."""

    _method = "jssc"


class MSSC(_Method):
    """Multimodal sparse subspace clustering: one sparse W for all views. See Clustering."""

    _method = "mssc"


class MLRR(_Method):
    """Multimodal low-rank representation: one low-rank W for all views. See Clustering."""

    _method = "mlrr"


class KMSSC(_Method):
    """MSSC on the sum of the views' kernels; option `kernel`. See Clustering."""

    _method = "kmssc"


class KMLRR(_Method):
    """Squared-loss MLRR on the sum of the views' kernels; option `kernel`. See Clustering."""

    _method = "kmlrr"


class LTMSC(_Method):
    """LT-MSC: a W for each view, which together form a low-rank tensor. See Clustering."""

    _method = "ltmsc"


class RobustSSC(_Method):
    """Robust sparse subspace clustering, for noisy data; option `robust_form`. See Clustering.

    The two-step form puts `l1_norms` and `outliers` in `report_`. With `robust_outliers="remove"`
    the flagged samples are left out of the fit and labelled -1.
    """

    _method = "robust-ssc"


class KNNSpectral(_Method):
    """Spectral clustering of a Gaussian kernel on `knn_neighbours` neighbours. See Clustering."""

    _method = "knn"


class KMeans(_Baseline):
    """k-means on the views side by side. See Clustering."""

    _method = "kmeans"


class GaussianMixture(_Baseline):
    """A Gaussian mixture on the views side by side; option `covariance`. See Clustering."""

    _method = "gmm"


class HCA(_Baseline):
    """Agglomerative clustering of the views side by side; option `linkage`. See Clustering."""

    _method = "hca"


class SubspaceClassifier(ViewsClassifier, _Estimator):
    """A union of subspaces fitted to known classes. Input and options are those of Clustering."""

    _parameters = _all_options_but("method", "n_clusters", "min_confidence")

    @with_keywords(_parameters)
    def __init__(self, *, verbose: bool = False, **options: Any) -> None:
        self._store(verbose=verbose, **options)

    def fit(self, X: Views, y: ArrayLike) -> Self:
        data, config = self._start_fit(X)
        self.classes_, labels = data.name_classes(y)
        if len(self.classes_) == 1:
            raise ValueError("y has only one class")
        self._commonest = np.bincount(labels[labels >= 0]).argmax()
        self.uos_ = UoS._create(data, labels, config)
        return self

    def predict(self, X: Views) -> NDArray[Any]:
        numbers = self._predict(X)
        if unusable := np.count_nonzero(numbers < 0):
            warn(f"{unusable} samples have nothing usable, and get the commonest class")
        classes: NDArray[Any] = self.classes_[np.where(numbers < 0, self._commonest, numbers)]
        return classes

"""Multi-kernel multi-view canonical correlations, its special cases, and wavelet views."""

import operator
import os
from ctypes import byref
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ._base import ViewsClassifier, with_keywords
from ._config import Config, parameters_of
from ._data import Data
from ._library import Floats, Handle, c, c_text, copy_array, outputs
from ._report import read_report
from ._saved import FilePath, Saved
from ._tables import Views

PARAMETERS = parameters_of("m2cc")
PARAMETERS["n_components"] = PARAMETERS.pop("components")
del PARAMETERS["method"]
CHOICES = {"fusion": ("sum", "stack"), "distance": ("euclidean", "cosine")}  # as C numbers them
WAVELET_VIEWS = 3


class _Projections(Saved):
    """A rogsure_m2cc."""

    _kind = "m2cc"

    def __init__(self, handle: Handle) -> None:
        super().__init__(handle)
        views, self.count, self.components, self.labelled = outputs(c.m2cc_shape, handle)
        self.view_features = [outputs(c.m2cc_features, handle, t) for t in range(views)]


class M2CC(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ViewsClassifier):
    """Features on which a list or dict of complete views agree, from several kernels per view.

    Classes given to `fit` do not change the features. They let `predict` name the class of the
    nearest training sample.

    Parameters
    ----------
    n_components : int or None
        Features per view, as far as the kernels' rank allows. None is 100.
    fusion : "sum" or "stack"
        Whether the views' features are added, or put side by side.
    distance : "cosine" or "euclidean"
        Which training sample is the nearest.
    verbose : bool
        Prints progress to standard error.
    **options
        The library's m2cc_ options without that prefix, such as `kappa`, `kernels="rbf"` or
        `pca=150`; also `n_jobs` and `memory_limit`. None is the default.

    Attributes
    ----------
    n_components_ : the number of features per view
    eigenvalues_ : one for each component, descending
    correlations_ : components x views x views, between the features of the training samples
    classes_ : if `fit` was given y
    ids_ : the ID of each training sample, if X has DataFrames
    inputs_ : a Heading for each view
    report_ : Report
    """

    _method = "m2cc"
    _fitted = "_model"
    _parameters = PARAMETERS

    @with_keywords(PARAMETERS)
    def __init__(
        self,
        n_components: int | None = None,
        *,
        fusion: str = "sum",
        distance: str = "cosine",
        verbose: bool = False,
        **options: Any,
    ) -> None:
        self._store(n_components=n_components, verbose=verbose, **options)
        self.fusion, self.distance = fusion, distance

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = False
        return tags

    def _options(self) -> dict[str, Any]:
        return super()._options() | {"m2cc_method": self._method}

    def _choice(self, name: str) -> int:
        value, choices = getattr(self, name), CHOICES[name]
        if value not in choices:
            raise ValueError(f"{name} must be {choices[0]!r} or {choices[1]!r}, not {value!r}")
        return choices.index(value)

    def _keep(self, model: _Projections) -> None:
        self._model = model
        self.n_components_ = model.components
        values, correlations = outputs(c.m2cc_arrays, model._handle)
        self.eigenvalues_ = copy_array(values, np.float64, model.components)
        shape = model.components, model.count, model.count
        self.correlations_ = copy_array(correlations, np.float64, *shape)

    @property
    def _n_features_out(self) -> int:
        return int(self.n_components_ * (self._model.count if self.fusion == "stack" else 1))

    def fit(self, X: Views, y: ArrayLike | None = None) -> Self:
        """Learns the features from X alone. y, numbers or texts, is needed only for `predict`."""
        data, config = self._start_fit(X)
        for name in CHOICES:
            self._choice(name)
        if data.samples == 1:
            raise ValueError("X has one sample, and centred kernels need two or more")
        labels = None
        if y is not None:
            self.classes_, numbers = data.name_classes(y)
            labels = numbers.ctypes
        handle, report = Handle("m2cc"), Handle("report")
        config.run(c.m2cc_fit, data, labels, data.samples, config, byref(handle), byref(report))
        self._keep(_Projections(handle))
        self.report_ = read_report(report)
        return self

    def transform(self, X: Views) -> Floats:
        """The fused features of any samples, a row for each."""
        data, config = self._read(X), Config(self._options())
        features = np.empty((data.samples, self._n_features_out))
        arguments = self._choice("fusion"), features.ctypes, features.size
        config.run(c.m2cc_transform, self._model._handle, data, config, *arguments)
        self._model._warn_about(data, config)
        return features

    def transform_view(self, X: Views, view: int | str) -> Floats:
        """The features, samples x components, of one table: the view of that number or name."""
        check_is_fitted(self, self._fitted)
        if isinstance(view, str):
            names = [heading.name for heading in self.inputs_]
            if view not in names:
                raise ValueError(f"the model has no view {view!r}, only {names}")
            view = names.index(view)
        number = operator.index(view)
        if not 0 <= number < len(self._widths):
            raise ValueError(f"there is no view {number}: the model has {len(self._widths)}")
        data, config = Data(X, lambda: [self.inputs_[number]]), Config(self._options())
        features = np.empty((data.samples, self.n_components_))
        arguments = number, features.ctypes, features.size
        config.run(c.m2cc_transform_view, self._model._handle, data, config, *arguments)
        return features

    def predict(self, X: Views) -> NDArray[Any]:
        """The class of each sample's nearest training sample."""
        data, config = self._read(X), Config(self._options())
        if not self._model.labelled:
            raise ValueError("predict needs classes: give y to fit")
        numbers = np.empty(data.samples, np.int32)
        arguments = *map(self._choice, CHOICES), numbers.ctypes, data.samples
        config.run(c.m2cc_classify, self._model._handle, data, config, *arguments)
        self._model._warn_about(data, config)
        # A model that C saved may have no names for its classes.
        return self.classes_[numbers] if hasattr(self, "classes_") else numbers

    def save(self, path: FilePath) -> None:
        """Writes the model and its classes in a portable file, which the command and C read too."""
        check_is_fitted(self, self._fitted)
        self._model.save(path)
        if hasattr(self, "classes_") and not self._model.classes:  # a model of format 1
            content = self._model.to_bytes()
            names = b"".join(c_text(str(name)) + b"\0" for name in self.classes_)
            c.saved_write(content, len(content), names, len(names), os.fsencode(path))

    @classmethod
    def load(cls, path: FilePath, **parameters: Any) -> Self:
        """A fitted estimator. The file holds no parameters: give `fusion` or `distance` again."""
        model, estimator = _Projections.load(path), cls(**parameters)
        estimator._keep(model)
        estimator.n_features_in_ = sum(model.view_features)
        if model.classes:
            estimator.classes_ = np.array(model.classes)
        return estimator


class KMCCA(M2CC):
    """Kernel multi-view CCA: one kernel per view. See M2CC."""

    _method = "kmcca"


class KCCA(M2CC):
    """Kernel CCA: two views, with one kernel each. See M2CC."""

    _method = "kcca"


class KPCA(M2CC):
    """Kernel PCA of the views side by side. See M2CC."""

    _method = "kpca"


def wavelet_views(
    images: Any, shape: tuple[int, int] | None = None, **options: Any
) -> list[Floats]:
    """Three views of grey images: their Coiflet, Daubechies and Symlet low-pass quarters.

    `images` is samples x height x width, or samples x pixels with `shape=(height, width)`. Each
    view has a row of ceil(height / 2) * ceil(width / 2) values per image.
    """
    if shape is None:
        images = np.asanyarray(images)
        if images.ndim != 3:
            raise ValueError(
                f"images of shape {images.shape} are not samples x height x width; "
                "for rows of pixels, give shape=(height, width)"
            )
        shape = images.shape[1:]
        images = images.reshape(len(images), shape[0] * shape[1])
    height, width = map(operator.index, shape)
    data, config = Data(images), Config(options)
    pixels = [heading.width for heading in data.headings]
    if min(height, width) < 1 or [height * width] != pixels:
        raise ValueError(f"shape {shape} does not suit rows of {sum(pixels)} pixels")
    views = np.empty((WAVELET_VIEWS, data.samples, (height + 1) // 2 * ((width + 1) // 2)))
    config.run(c.wavelet_views, data, config, height, width, views.ctypes, views.size)
    return list(views)

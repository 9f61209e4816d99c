"""`to_widemargin(model)` turns a fitted scikit-learn model into the JSON that `loadModel` reads."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray
from probes import UNWRITTEN, File, Floats, disagreement

_ESTIMATORS = ("SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM", "LinearSVC", "LinearSVR")
_KERNELS = ("linear", "poly", "rbf", "sigmoid")
# JavaScript's numbers hold every integer up to this one.
_LARGEST_LABEL = 2**53


def to_widemargin(model: object) -> str:
    """The JSON of a fitted scikit-learn model, for `loadModel`. The model is not changed.

    It takes the seven estimators of `sklearn.svm`, alone or inside a `Pipeline`, a search, a
    `FrozenEstimator`, a `CalibratedClassifierCV` or, if they are linear, a `OneVsRestClassifier`.
    The steps before them may be scalers, `SimpleImputer`, `"passthrough"`, and a
    `ColumnTransformer` of those. The names of a DataFrame's columns become the model's `schema`.

    Before it returns, it tries the file and the model on a few made-up rows.

    Raises:
        ValueError: naming the part of the model that cannot be carried, or the method that answers otherwise.
    """
    file = {"format": "widemargin", "version": 2, **_export(model, None)}
    if fault := disagreement(model, file):
        _refuse(model, f"{fault}. Fit it without any subclass or patch, such as Intel's, that changes a step")
    if file["names"]:
        file["schema"] = _schema(file, file["names"])
    file = _without(file, *UNWRITTEN)
    return json.dumps(file, default=lambda array: array.tolist(), allow_nan=False, separators=(",", ":"))


def _is(step: object, *names: str) -> bool:
    """Like `isinstance`, by name, so that no version of scikit-learn needs importing."""
    return any(base.__name__ in names and base.__module__.startswith("sklearn") for base in type(step).__mro__)


def _refuse(step: object, reason: str) -> NoReturn:
    raise ValueError(f"Cannot export {type(step).__name__}: {reason}.")


def _fitted(step: object, attribute: str) -> Any:
    return getattr(step, attribute) if hasattr(step, attribute) else _refuse(step, "it has not been fitted")


def _dense(values: Any) -> Floats:
    return np.array(values.toarray() if hasattr(values, "toarray") else values, dtype=np.float64)


@dataclass(frozen=True)
class _Columns:
    """What the steps so far make of a row x: column j is (x[source[j]] − center[j]) × factor[j]."""

    inputs: int
    names: list[str] | None
    source: NDArray[np.intp]
    center: Floats
    factor: Floats
    # What stands for a gap in x[source[j]], in the units of x. NaN until an imputer has been passed.
    fill: Floats

    @staticmethod
    def given_to(step: object) -> _Columns:
        count = _fitted(step, "n_features_in_")
        names = getattr(step, "feature_names_in_", None)
        start = np.arange(count), np.zeros(count), np.ones(count), np.full(count, np.nan)
        return _Columns(count, None if names is None else list(names), *start)

    def scaled(self, center: Any, factor: Any) -> _Columns:
        return replace(self, center=self.center + center / self.factor, factor=self.factor * factor)

    def only(self, kept: Any) -> _Columns:
        parts = self.source[kept], self.center[kept], self.factor[kept], self.fill[kept]
        return _Columns(self.inputs, self.names, *parts)

    def beside(self, other: _Columns) -> _Columns:
        parts = (np.r_[getattr(self, name), getattr(other, name)] for name in ("source", "center", "factor", "fill"))
        return _Columns(self.inputs, self.names, *parts)

    def by_input(self, values: Floats) -> Floats:
        """Moves the last axis back to the columns of x. One that was dropped gets 0."""
        placed = np.zeros((*values.shape[:-1], self.inputs))
        placed[..., self.source] = values
        return placed


def _transformed(step: Any, columns: _Columns | None) -> _Columns | None:
    """The columns after one more step. `None` stands for the caller's own, before any step has shown them."""
    if step is None or step == "passthrough" or (_is(step, "FunctionTransformer") and step.func is None):
        return columns
    if _is(step, "FrozenEstimator"):
        return _transformed(step.estimator, columns)
    if _is(step, "Pipeline"):
        for _, inner in step.steps:
            columns = _transformed(inner, columns)
        return columns
    if _is(step, "StandardScaler", "RobustScaler", "MinMaxScaler", "MaxAbsScaler"):
        return (columns or _Columns.given_to(step)).scaled(*_scaling(step))
    if _is(step, "SimpleImputer"):
        return _imputed(step, columns or _Columns.given_to(step))
    if _is(step, "ColumnTransformer"):
        return _side_by_side(step, columns or _Columns.given_to(step))
    _refuse(step, "the steps before the estimator can only be scalers and SimpleImputer")


def _scaling(scaler: Any) -> tuple[Floats, Floats]:
    """The centre and the factor with which a scaler gives (x − centre) × factor."""
    if getattr(scaler, "clip", False):
        _refuse(scaler, "a saved model cannot clip, so use clip=False")
    scale = _dense(1 if _fitted(scaler, "scale_") is None else scaler.scale_)
    if _is(scaler, "MinMaxScaler"):
        return -_dense(scaler.min_) / scale, scale
    center = scaler.mean_ if getattr(scaler, "with_mean", False) else getattr(scaler, "center_", None)
    return _dense(0 if center is None else center), 1 / scale


def _imputed(imputer: Any, columns: _Columns) -> _Columns:
    if imputer.add_indicator or str(imputer.missing_values) not in ("nan", "<NA>"):
        _refuse(imputer, "it must fill NaN, and add no indicator")
    statistics = _dense(_fitted(imputer, "statistics_"))
    fill = np.where(np.isnan(columns.fill), statistics / columns.factor + columns.center, columns.fill)
    # It drops a column that had no value in training.
    return replace(columns, fill=fill).only(~np.isnan(statistics))


def _side_by_side(transformer: Any, columns: _Columns) -> _Columns:
    joined = columns.only([])
    for name, step, _ in _fitted(transformer, "transformers_"):
        chosen = transformer._transformer_to_input_indices[name]
        if step != "drop" and len(chosen) and (part := _transformed(step, columns.only(chosen))):
            joined = joined.beside(part.scaled(0, (transformer.transformer_weights or {}).get(name, 1)))
    if len(set(joined.source)) < len(joined.source):
        _refuse(transformer, "it uses a column twice")
    return joined


def _export(model: Any, columns: _Columns | None) -> File:
    if _is(model, "FrozenEstimator"):
        return _export(model.estimator, columns)
    if _is(model, "BaseSearchCV"):
        if not model.refit:
            _refuse(model, "with refit=False it has no best estimator")
        return _export(_fitted(model, "best_estimator_"), columns)
    if _is(model, "Pipeline"):
        for _, step in model.steps[:-1]:
            columns = _transformed(step, columns)
        return _export(model.steps[-1][1], columns)
    if _is(model, "CalibratedClassifierCV"):
        return _calibrated(model, columns)
    if _is(model, "OneVsRestClassifier"):
        return _one_vs_rest(model, columns)
    if _is(model, *_ESTIMATORS):
        return _estimator(model, columns)
    _refuse(model, f"the estimator must be one of {', '.join(_ESTIMATORS)}")


def _without(file: File, *names: str) -> File:
    return {name: member for name, member in file.items() if name not in names}


def _calibrated(model: Any, columns: _Columns | None) -> File:
    only, *others = _fitted(model, "calibrated_classifiers_")
    if model.method != "sigmoid":
        _refuse(model, f'method="{model.method}" has no like here, so use method="sigmoid"')
    if others:
        _refuse(model, f"it averages {len(others) + 1} models, so fit it with ensemble=False")
    file = _export(only.estimator, columns)
    if not hasattr(only.estimator, "decision_function") or file["classes"] != _labels(model):
        _refuse(model, "its estimator must have decision_function, and the same classes")
    file = _without(file, "classWeights", "tieOrder")
    file["sigmoids"] = [value for sigmoid in only.calibrators for value in (sigmoid.a_, sigmoid.b_)]
    if len(file["classes"]) > 2 and not file.get("oneVsRest"):
        if file["byPair"]:
            _refuse(model, 'it needs a score for each class, so use decision_function_shape="ovr"')
        file["sigmoidsByClass"] = True
    return file


def _one_vs_rest(model: Any, columns: _Columns | None) -> File:
    first, *others = files = [_export(estimator, columns) for estimator in _fitted(model, "estimators_")]
    if model.multilabel_:
        _refuse(model, "a row can have only one label")
    if any(file["params"]["kernel"] != "linear" or "classes" not in file for file in files):
        _refuse(model, "its estimators must be linear classifiers")
    if any(file.get(part) != first.get(part) for file in others for part in ("scaling", "fill")):
        _refuse(model, "its estimators scale the columns differently, so put the scaler before it")
    joined = {**_without(first, "tieOrder"), "classes": _labels(model), "machines": [f["machines"][0] for f in files]}
    if "cancelled" in first:
        joined["cancelled"] = sum(file["cancelled"] for file in files)
    if "sigmoids" in first:
        joined["sigmoids"] = np.concatenate([file["sigmoids"] for file in files])
    return {**_without(joined, "classWeights"), "oneVsRest": True, "byPair": False} if others else joined


def _labels(model: Any) -> list[Any]:
    labels: list[Any] = [label.item() if isinstance(label, np.generic) else label for label in model.classes_]
    if all(isinstance(label, str) for label in labels):
        # JavaScript sorts by UTF-16 code unit, and Python by code point.
        if labels != sorted(labels, key=lambda label: label.encode("utf-16-be")):
            _refuse(model, "JavaScript sorts its labels in another order, so number them")
    elif model.classes_.dtype.kind not in "biufO" or not all(abs(label) <= _LARGEST_LABEL for label in labels):
        _refuse(model, "its labels must be strings, booleans, or numbers up to 2**53")
    return labels


def _estimator(svm: Any, columns: _Columns | None) -> File:
    kernel = getattr(svm, "kernel", "linear")
    if kernel not in _KERNELS:
        _refuse(svm, f"its kernel must be one of {', '.join(_KERNELS)}")
    _fitted(svm, "intercept_")
    columns = columns or _Columns.given_to(svm)
    file: File = {"kind": next(name for name in _ESTIMATORS if _is(svm, name)), **_input(svm, columns)}
    file["byPair"] = getattr(svm, "decision_function_shape", None) == "ovo"
    if hasattr(svm, "classes_"):
        file["classes"] = _labels(svm)
    several = len(file.get("classes", [])) > 2
    if several and _is(svm, "LinearSVC"):
        file["oneVsRest"] = True
    if _is(svm, "SVC", "NuSVC"):
        file.update(_decision_rule(svm))
    if kernel != "linear":
        file["params"] = {"kernel": kernel, "gamma": svm._gamma, "degree": svm.degree, "coef0": svm.coef0}
        return {**file, "machines": _expansions(svm), "supportVectors": _support_vectors(svm, columns)}
    # With more than two classes, scikit-learn's f is positive for the earlier one of a pair.
    sign = -1 if several and not _is(svm, "LinearSVC") else 1
    weights = sign * columns.by_input(np.atleast_2d(_dense(svm.coef_)))
    intercepts = sign * np.broadcast_to(_dense(svm.intercept_), len(weights))
    machines = [{"weights": w, "intercept": b} for w, b in zip(weights, intercepts)]
    if hasattr(svm, "dual_coef_"):
        # abs() tidies a sparse matrix in place.
        sizes = abs(svm.support_vectors_.copy())
        file["cancelled"] = columns.by_input(np.abs(_dense(svm.dual_coef_)).sum(axis=0) @ sizes)
    return {**file, "params": {"kernel": "linear", "gamma": 1}, "machines": machines}


def _decision_rule(svm: Any) -> File:
    """The members that say how the f of an `SVC` or a `NuSVC` becomes a label."""
    if hasattr(svm, "predict_proba") and np.size(svm._probA):
        rule = {"sigmoids": np.c_[svm._probA, -svm._probB].ravel()}
        # The sigmoids undo the class weights, so by probability alone a rare class would never be predicted.
        weights = _dense(svm.class_weight_)
        weighted = _is(svm, "SVC") and 0 < weights.min() < weights.max()
        return {**rule, "classWeights": weights} if weighted else rule
    # It gives f = 0 to the later class. Only plain sums and vanishing kernel values reach 0 without luck in rounding.
    can_tie = svm.kernel == "linear" or not svm.intercept_[0]
    return {"tieOrder": [1, 0]} if len(svm.classes_) == 2 and can_tie else {}


def _input(svm: object, columns: _Columns) -> File:
    """The members that say what a row is, and what is done to it before the kernel."""
    file: File = {"columns": columns.inputs, "names": columns.names}
    center, factor = columns.by_input(columns.center), columns.by_input(columns.factor)
    if center.any() or (factor != 1).any():
        file["scaling"] = {"center": center.tolist(), "factor": factor.tolist()}
    unfilled = np.isnan(columns.fill)
    if not unfilled.all():
        if unfilled.any():
            _refuse(svm, "only some of its columns pass through a SimpleImputer, so impute all or none")
        file["fill"] = columns.by_input(columns.fill).tolist()
    return file


def _schema(file: File, names: list[str]) -> File:
    """How to read what `DataFrame.to_csv` writes."""
    columns, uses = [], Counter[str]()
    for name in map(_tidy, names):
        uses[name] += 1
        columns.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    factors = file["scaling"]["factor"] if "scaling" in file else [1] * len(names)
    # A dropped column may hold anything. As text with one category, it keeps its place in the row.
    features = [{"name": name} if kept else {"name": name, "categories": [""]} for name, kept in zip(columns, factors)]
    schema = {"features": features, "columns": columns, "header": True, "delimiter": ",", "decimal": "."}
    return {**schema, "version": 2} if "fill" in file else schema


def _tidy(name: str) -> str:
    """A heading as `readCsv` knows it, without the differences that nobody sees or means."""
    name = " ".join(re.sub("[\0\u200b\ufeff]", "", unicodedata.normalize("NFC", name)).split())
    name = name.lower() if name.lower() in ("true", "false") else re.sub(r"^(-?[0-9]+)\.0+$", r"\1", name)
    return name.removeprefix("# ")


def _expansions(svm: Any) -> list[File]:
    coef = _dense(svm.dual_coef_)
    if len(svm.intercept_) == 1:
        return [{"support": np.arange(coef.shape[1]), "coef": coef[0], "intercept": svm.intercept_[0]}]
    # Support vectors are grouped by class, and each has a coefficient against every other class.
    rows = np.split(np.arange(coef.shape[1]), np.cumsum(svm.n_support_))
    return [
        {"support": np.r_[rows[i], rows[j]], "coef": -np.r_[coef[j - 1, rows[i]], coef[i, rows[j]]], "intercept": -b}
        for (i, j), b in zip(combinations(range(len(svm.classes_)), 2), svm.intercept_)
    ]


def _support_vectors(svm: Any, columns: _Columns) -> Floats | File:
    """In the caller's units. They are worked out here, since a scaler with copy=False would overwrite them."""
    vectors = svm.support_vectors_
    if not hasattr(vectors, "tocsr") or columns.center.any():
        return columns.by_input(_dense(vectors) / columns.factor + columns.center)
    rows = vectors.tocsr()
    data, indices = rows.data / columns.factor[rows.indices], columns.source[rows.indices]
    return {"indptr": rows.indptr, "indices": indices, "data": data, "columns": columns.inputs}

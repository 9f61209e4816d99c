"""Does one job for stage.mjs with scikit-learn, its Intel extension, shap or pandas: JSON in, JSON out."""

import importlib
import json
import sys
import time
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

job = json.load(sys.stdin)


def best_time(work, timing="ms", **known):
    """The rule of measure.mjs, and the announcement of child.mjs."""
    print(json.dumps({**known, "timing": timing, "since": 1000 * time.time()}), flush=True)
    times = []
    while len(times) < job["repeat"]["runs"] and sum(times) < job["repeat"]["budgetMs"]:
        start = time.perf_counter()
        result = work()
        times.append(1000 * (time.perf_counter() - start))
    return min(times), result


def load(part):
    def read(name):
        return np.fromfile(Path(job["folder"], f"{part}.{name}"))

    y = read("y")
    shape = (len(y), job["columns"])
    if f"{part}.indptr" not in job["arrays"]:
        return read("data").reshape(shape), y
    return csr_matrix((read("data"), read("indices").astype("i4"), read("indptr").astype("i4")), shape), y


def nystroem(maxSupportVectors, gamma, C):
    """The usual stand-in for a budget: as many random landmarks, and then a linear model."""
    features = Nystroem(gamma=gamma, n_components=maxSupportVectors, random_state=0)
    head = Ridge(1 / (2 * C)) if job["estimator"] == "SVR" else LinearSVC(C=C, dual=False)
    return make_pipeline(FunctionTransformer(lambda X: X.astype(np.float32)), features, head)


def estimator(**options):
    if "dual" in job:
        return LinearSVC(dual=job["dual"], **options)
    if "maxSupportVectors" in options:
        return nystroem(**options)
    module = "sklearnex.svm" if job["contestant"] == "scikit-learn-intelex" else "sklearn.svm"
    return getattr(importlib.import_module(module), job["estimator"])(tol=1e-3, cache_size=500, **options)


def speed():
    (X, y), (X_test, _), model = load("train"), load("test"), estimator(**job["options"])
    # A first call loads libraries and starts threads, which is no part of a fit.
    estimator().fit(np.eye(4), [0, 0, 1, 1]).predict(np.eye(4))
    fit_ms, _ = best_time(lambda: model.fit(X, y), "fitMs")
    predict_ms, predictions = best_time(lambda: model.predict(X_test), "predictMs", fitMs=fit_ms)
    return {"fitMs": fit_ms, "predictMs": predict_ms, "predictions": predictions.tolist()}


def scored():
    (X, y), (X_test, y_test) = load("train"), load("test")
    model = estimator(**job["options"])
    job["repeat"]["runs"] = 1
    fit_ms, _ = best_time(lambda: model.fit(X, y), "fitMs")
    _, score = best_time(lambda: model.score(X_test, y_test), "predictMs", fitMs=fit_ms)
    predict_ms, _ = best_time(lambda: model.predict(X_test), "predictMs", fitMs=fit_ms)
    return {"fitMs": fit_ms, "predictMs": predict_ms, "score": score}


def text():
    """With the L1 penalty in place of maxWeights."""
    from sklearn import feature_extraction, metrics, multiclass, preprocessing

    (texts, y), rows, options = json.loads(Path(job["file"]).read_text()), job["rows"], job["options"]
    unit, lengths = next(iter(options.get("text", {"words": [1, 1]}).items()))
    analyzer = {"words": "word", "chars": "char_wb"}[unit]
    terms = feature_extraction.text.TfidfVectorizer(analyzer=analyzer, ngram_range=tuple(lengths), sublinear_tf=True)
    machine = LinearSVC(penalty="l1" if "maxWeights" in options else "l2")
    if isinstance(y[0], list):
        machine, y = multiclass.OneVsRestClassifier(machine), preprocessing.MultiLabelBinarizer().fit_transform(y)
    model = make_pipeline(terms, machine)
    job["repeat"]["runs"] = 1
    fit_ms, _ = best_time(lambda: model.fit(texts[:rows], y[:rows]), "fitMs")
    score = metrics.f1_score(y[rows:], model.predict(texts[rows:]), average="micro")
    predict_ms, _ = best_time(lambda: model.predict(texts[rows:]), "predictMs", fitMs=fit_ms)
    return {"fitMs": fit_ms, "predictMs": predict_ms, "score": score}


def fit():
    (X, y), model = load("train"), estimator(**job["options"])
    return {"ms": best_time(lambda: model.fit(X, y))[0]}


def grid():
    X, y = load("train")
    folds = PredefinedSplit(np.arange(len(y)) % job["folds"])
    search = GridSearchCV(estimator(), job["grid"], cv=folds, n_jobs=-1)
    return {"ms": best_time(lambda: search.fit(X, y))[0], "score": search.best_score_}


def explain():
    import shap

    (X, y), (X_test, _) = load("train"), load("test")
    model = estimator(**job["options"]).fit(X, y)
    explainer = shap.KernelExplainer(model.predict, X[: job["backgroundRows"]])
    # A first call loads libraries.
    explainer.shap_values(X_test[1], nsamples=2 * X.shape[1], silent=True)
    ms, effects = best_time(lambda: explainer.shap_values(X_test[0], silent=True))
    return {"ms": ms, "effects": effects.tolist()}


def read():
    """A frame with parsed dates, and then the matrix and labels that readCsv gives."""
    import pandas as pd

    start = time.perf_counter()
    frame = pd.read_csv(job["file"], parse_dates=["when"])
    frame_ms = 1000 * (time.perf_counter() - start)
    frame.pop("kind").to_numpy()
    when = frame.pop("when")
    parts = {"days": when.astype("int64"), "weekday": when.dt.weekday, "day": when.dt.dayofyear}
    if when.dt.hour.any():
        parts["hour"] = when.dt.hour
    pd.get_dummies(frame.assign(**parts)).to_numpy(float)
    return {"frameMs": frame_ms, "ms": 1000 * (time.perf_counter() - start)}


tasks = {"speed": speed, "large": speed, "scored": scored, "text": text, "fit": fit, "grid": grid, "explain": explain, "read": read}
print(json.dumps(tasks[job["task"]]()))

"""Fits scikit-learn's models on data.json, and prints each one's export beside its own answers."""

import json
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, Normalizer, RobustScaler, StandardScaler
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR, NuSVC, NuSVR, OneClassSVM
from widemargin import to_widemargin

warnings.simplefilter("ignore")


class Squashing(StandardScaler):
    def transform(self, X):
        return np.arcsinh(super().transform(X))


class Clipping(StandardScaler):
    def transform(self, X):
        return super().transform(X).clip(-4, 4)


class Positive(StandardScaler):
    def transform(self, X):
        return super().transform(np.log(X))


class Harmless(StandardScaler):
    def transform(self, X):
        return super().transform(X) * 1


class Wary(SVC):
    def predict(self, X):
        return self.classes_[np.argmax(self.decision_function(X) * [1, 1, 0.3], axis=1)]


class Patched(SVC):
    """As under Intel's patch_sklearn(): the probabilities come from elsewhere, and the sigmoids are zeros."""

    def fit(self, X, y):
        self.calibrated_ = CalibratedClassifierCV(SVC(), ensemble=False).fit(X, y)
        super().fit(X, y)
        self._probA = self._probB = 0 * self._probA
        return self

    def predict_proba(self, X):
        return self.calibrated_.predict_proba(X)


def untidy(rows):
    frame = pd.DataFrame(np.array(rows, dtype=float), columns=[" a", "410.0", "a"])
    frame["# e\u0301\u00a0 f"] = (frame["a"] * 1000).round(3)
    frame["TRUE"] = frame[" a"] * frame["410.0"]
    frame["member"] = frame["410.0"] > 0
    frame.insert(1, "who", [f"Doe, no. {row}" for row in range(len(frame))])
    return frame


FORMS = {
    "dense": lambda rows: np.array(rows, dtype=float),
    "sparse": csr_matrix,
    "frame": lambda rows: pd.DataFrame(np.array(rows, dtype=float)).add_prefix("größe "),
    "spectrum": lambda rows: pd.DataFrame(np.array(rows, dtype=float), columns=["410.0", "420.0", "430.0"]),
    "untidy": untidy,
}


def answers(recipe, X, y, test, form="dense"):
    read = FORMS[form]
    model = eval(recipe, globals(), {"X": read(X), "y": y})
    if not recipe.endswith("# unfitted"):
        model.fit(read(X), y)
    before = pickle.dumps(model)
    try:
        found = {"json": to_widemargin(model), "unchanged": pickle.dumps(model) == before}
    except ValueError as error:
        return {"refusal": str(error)}
    if isinstance(table := read(test), pd.DataFrame):
        found["csv"] = [table.to_csv(), table.to_csv(index=False)]
    for method in ("predict", "decision_function", "predict_proba"):
        if hasattr(model, method):
            found[method] = getattr(model, method)(read(test)).tolist()
    return found


print(json.dumps([answers(**case) for case in json.loads(Path("data.json").read_text(encoding="utf8"))]))

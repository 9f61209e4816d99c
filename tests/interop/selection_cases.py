"""What scikit-learn achieves on the rows of given.json, as JSON."""

import json

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score, f1_score, make_scorer, recall_score
from sklearn.model_selection import StratifiedGroupKFold, TimeSeriesSplit, TunedThresholdClassifierCV
from sklearn.svm import SVC

with open("given.json", encoding="utf8") as file:
    given = json.load(file)
X, y, X_new, y_new, groups = (np.array(given[name]) for name in ("X", "y", "laterX", "laterY", "groups"))


def specificity_at_recall(truth, found):
    return recall_score(truth, found, pos_label=0) if recall_score(truth, found) >= 0.8 else 0


def tuned(scoring):
    found = TunedThresholdClassifierCV(SVC(class_weight="balanced"), scoring=scoring).fit(X, y).predict(X_new)
    return {"f1": f1_score(y_new, found), "recall": recall_score(y_new, found), "falseAlarms": found[y_new == 0].mean()}


terms = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), min_df=2).fit(given["texts"])
answers = {
    "f1": tuned("f1"),
    "recall": tuned(make_scorer(specificity_at_recall)),
    "groups": [test.tolist() for _, test in StratifiedGroupKFold(5).split(X, y, groups)],
    "forward": [[train.tolist(), test.tolist()] for train, test in TimeSeriesSplit(4, gap=7).split(X[:203])],
    "averagePrecision": average_precision_score(y[1000:], SVC(tol=1e-6).fit(X[:1000], y[:1000]).decision_function(X[1000:])),
    "terms": terms.get_feature_names_out().tolist(),
    "weights": terms.transform(given["texts"]).sorted_indices().data.tolist(),
}
print(json.dumps(answers))

"""Evaluates a model's file on a few rows, to see whether it answers as the model does."""

from __future__ import annotations

import warnings
from importlib import import_module
from importlib.util import find_spec
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# A model in widemargin's JSON format, with arrays in place of its lists.
File = dict[str, Any]
# Until it is written, a file also says of its model: the "names" of its columns, if any; whether decision_function
# goes "byPair"; and the "cancelled" size of the terms that each of its weights sums, if it predicts by such sums.
UNWRITTEN = ("names", "byPair", "cancelled")

# A wide model gets fewer probe rows, so that together they hold about this many values.
_PROBE_VALUES = 2**22
# How far each probe row goes from one typical row towards another. Clipping shows only far outside.
_PROBE_STEPS = (0, 0.5, -1, 0, 0.25, 4, 0.75, -30)
# Right values of f may differ by this share of their spread, which covers a model in single precision,
_SPREAD_TOLERANCE = 1e-3
# by this share of the terms that they sum, which covers rounding in the scaling and the kernel,
_TERMS_TOLERANCE = 1e-9
# and by this share of the terms that cancelled in a weight.
_CANCELLED_TOLERANCE = 1e-14
# LIBSVM iterates its probabilities only to 0.005 / classes.
_PROBABILITY_TOLERANCE = 0.02


def disagreement(model: Any, file: File) -> str | None:
    """How the file answers otherwise than the model, if it does."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        rows = _probe_rows(file)
        f, rounding = _decision_values(file, rows)
        slack = _SPREAD_TOLERANCE * _spread(f) + rounding
        for method, (ours, tolerance) in _answers(file, f, slack).items():
            if not hasattr(model, method):
                continue
            try:
                theirs = np.asarray(_ask(getattr(model, method), rows, file["names"]))
            except Exception as error:
                return f"its {method} fails on rows of numbers that the file would take ({error})"
            if method == "predict" and "classes" in file:
                numbers = {label: number for number, label in enumerate(file["classes"])}
                theirs = np.array([numbers.get(label, -1) for label in theirs.tolist()])
            excused = ~np.isfinite(tolerance)
            if theirs.shape != ours.shape or not (excused | (np.abs(theirs - ours) <= tolerance)).all():
                return f"the file would not give what its {method} gives"
    return None


def _ask(method: Any, rows: Floats, names: list[str] | None) -> Any:
    """A model may insist on the form that it was fitted on, and may overwrite what it is given."""
    library = next(filter(find_spec, ("pandas", "polars")), None)
    if names and library:
        return method(import_module(library).DataFrame(dict(zip(names, rows.T.copy()))))
    try:
        return method(rows.copy())
    except (TypeError, ValueError):
        return method(import_module("scipy.sparse").csr_matrix(rows))


def _spread(f: Floats) -> Floats:
    deviations = np.abs(f - np.median(f, axis=0))
    return np.asarray(deviations + np.median(deviations, axis=0))


def _center_and_factor(file: File) -> tuple[Floats, Floats]:
    scaling = file.get("scaling", {"center": np.zeros(file["columns"]), "factor": np.ones(file["columns"])})
    return np.asarray(scaling["center"]), np.asarray(scaling["factor"])


def _probe_rows(file: File) -> Floats:
    """In the caller's units: rows near the margin, rows between and far beyond them, outliers, zeros, and gaps."""
    random = np.random.default_rng(0)
    count = np.clip(_PROBE_VALUES // file["columns"], len(_PROBE_STEPS), 64)
    typical = _typical_rows(file, random, count)
    rows: Floats = typical + np.resize(_PROBE_STEPS, count)[:, None] * (np.roll(typical, 1, axis=0) - typical)
    ranges = np.ptp(typical, axis=0)
    for row in rows[3::8] if ranges.any() else ():
        column = random.choice(np.flatnonzero(ranges))
        row[column] += random.choice([-10, 10]) * ranges[column]
    rows[0] = 0
    if "fill" in file:
        rows[1, ::2] = rows[2, 1::2] = np.nan
    return rows


def _typical_rows(file: File, random: np.random.Generator, count: int) -> Floats:
    """Support vectors or else random rows, near the centre and far from it, that are moved to about f = ±1."""
    vectors = file.get("supportVectors", [])
    sparse = isinstance(vectors, dict)
    if known := len(vectors["indptr"]) - 1 if sparse else len(vectors):
        chosen = random.integers(known, size=count)
        if not sparse:
            return np.asarray(vectors[chosen])
        rows = np.zeros((count, file["columns"]))
        for row, vector in zip(rows, chosen):
            entries = slice(*vectors["indptr"][vector : vector + 2])
            row[vectors["indices"][entries]] = vectors["data"][entries]
        return rows
    rows = random.normal(size=(count, file["columns"])) * random.choice([1, 10], size=(count, 1))
    for row, number in zip(rows, random.integers(len(file["machines"]), size=count)):
        w, intercept = file["machines"][number].get("weights", 0 * row), file["machines"][number]["intercept"]
        if w @ w:
            row += (random.normal() - intercept - w @ row) / (w @ w) * w
    center, factor = _center_and_factor(file)
    return np.asarray(rows / np.where(factor, factor, 1) + center)


def _decision_values(file: File, rows: Floats) -> tuple[Floats, Floats]:
    """f for each row and machine, and how far rounding could move it."""
    center, factor = _center_and_factor(file)
    basis = (np.where(np.isnan(rows), file.get("fill", 0), rows) - center) * factor
    sizes = np.abs(basis)
    if "supportVectors" in file:
        basis = _kernel_values(file, basis)
        # A kernel value near 0 is no more exact than one near 1.
        sizes = np.abs(basis) + 1
    f, terms = np.empty((2, len(rows), len(file["machines"])))
    for number, machine in enumerate(file["machines"]):
        used, coef = machine.get("support", slice(None)), machine.get("weights", machine.get("coef"))
        f[:, number] = basis[:, used] @ coef + machine["intercept"]
        terms[:, number] = sizes[:, used] @ np.abs(coef) + abs(machine["intercept"])
    cancelled = sizes @ file["cancelled"][:, None] if "cancelled" in file else 0
    return f, _TERMS_TOLERANCE * terms + _CANCELLED_TOLERANCE * cancelled


def _kernel_values(file: File, scaled: Floats) -> Floats:
    vectors, params = file["supportVectors"], file["params"]
    center, factor = _center_and_factor(file)
    by_distance = params["kernel"] == "rbf"
    if isinstance(vectors, dict):
        # Sparse vectors have no centre.
        count, indices = len(vectors["indptr"]) - 1, vectors["indices"]
        owners, z = np.repeat(np.arange(count), np.diff(vectors["indptr"])), vectors["data"] * factor[indices]
        sums = np.array([np.bincount(owners, z * x[indices], count) for x in scaled])
        if by_distance:
            sums = np.bincount(owners, z * z, count) + (scaled * scaled).sum(axis=1)[:, None] - 2 * sums
    else:
        z = (vectors - center) * factor
        sums = np.array([((z - x) ** 2).sum(axis=1) for x in scaled]) if by_distance else scaled @ z.T
    if by_distance:
        return np.asarray(np.exp(-params["gamma"] * sums))
    argument = params["gamma"] * sums + params["coef0"]
    return np.asarray(argument ** params["degree"] if params["kernel"] == "poly" else np.tanh(argument))


def _answers(file: File, f: Floats, slack: Floats) -> dict[str, tuple[Any, Any]]:
    """What each of scikit-learn's methods should give, and within how much: any amount where rounding could decide."""
    if "classes" not in file:
        values = f[:, 0], slack[:, 0]
        if file["kind"] != "OneClassSVM":
            return {"predict": values}
        return {"decision_function": values, "predict": (np.sign(f[:, 0]), _if_clear(np.abs(f) > slack, 0))}

    count, one_vs_rest = len(file["classes"]), file.get("oneVsRest")
    if one_vs_rest:
        scores, error, settled = f, slack, np.ones_like(f, dtype=bool)
        winner = _winner(f, 2 * slack.max(axis=1))
    else:
        earlier, later = np.array(list(combinations(range(count), 2))).T
        votes = np.array([np.bincount(np.where(row > 0, later, earlier), minlength=count) for row in f])
        sums = np.array([np.bincount(later, row, count) - np.bincount(earlier, row, count) for row in f])
        settled = np.abs(f) > slack
        scores, error = votes + sums / (3 * (np.abs(sums) + 1)), _if_clear(settled, slack.sum(axis=1) + 1e-9)[:, None]
        # scikit-learn has its own rule for tied votes.
        winner = _winner(votes, _if_clear(settled, 0))
    several = (-f, slack) if file["byPair"] else (scores, error)
    answers = {"decision_function": several if count > 2 else (f[:, 0], slack[:, 0])}
    if "sigmoids" not in file:
        return {**answers, "predict": winner}

    by_class = file.get("sigmoidsByClass")
    A, B = np.reshape(file["sigmoids"], (-1, 2)).T
    chances = 1 / (1 + np.exp(A * (scores if by_class else f) + B))
    tolerance = _PROBABILITY_TOLERANCE + (np.abs(A) * (error if by_class else slack)).max(axis=1)
    if one_vs_rest or by_class:
        # Far from every class the total is small, and dividing by it magnifies each error.
        total = chances.sum(axis=1)
        probabilities = np.nan_to_num(chances / total[:, None])
        tolerance = _if_clear(settled, tolerance / np.minimum(total, 1))
    else:
        probabilities = np.array([_coupled(row, earlier, later, count) for row in chances])
    # Some of its models predict by f and some by probability, so only where those agree is the label certain.
    likeliest = _winner(probabilities, 2 * tolerance)
    label = winner[0], np.where(winner[0] == likeliest[0], winner[1] + likeliest[1], np.inf)
    return {**answers, "predict_proba": (probabilities, tolerance[:, None]), "predict": label}


def _if_clear(clear: NDArray[np.bool_], tolerance: Any) -> Floats:
    return np.where(clear.all(axis=1), tolerance, np.inf)


def _winner(scores: Any, least_lead: Floats) -> tuple[Any, Floats]:
    """The number of each row's best class, and a tolerance that excuses it where the next is close."""
    second, best = np.sort(scores)[:, -2:].T
    return scores.argmax(axis=1), np.where(best - second > least_lead, 0, np.inf)


def _coupled(chances: Floats, earlier: Any, later: Any, count: int) -> Floats:
    """The probabilities that fit each pair's chance of its later class best (Wu, Lin and Weng, 2004)."""
    wins = np.zeros((count, count))
    wins[later, earlier] = np.clip(chances, 1e-7, 1 - 1e-7)
    wins[earlier, later] = 1 - wins[later, earlier]
    shares = np.linalg.solve(np.diag((wins**2).sum(axis=0)) - wins * wins.T + 1, np.ones(count))
    return np.asarray(shares / shares.sum())

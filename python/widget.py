"""`figure(X, y)` shows points and their support vector machine as a live figure in a notebook."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Figure:
    """What `figure` returns. A notebook shows it when it is the last value in a cell."""

    attributes: dict[str, str]

    def __repr__(self) -> str:
        return "<widemargin figure: it shows in a trusted notebook, or one exported as HTML>"

    def _repr_html_(self) -> str:
        """Each figure carries the script, so that it outlives the clearing of any other cell."""
        pairs = "".join(f' {name}="{_escaped(value)}"' for name, value in self.attributes.items())
        return f"<div><wide-margin{pairs}></wide-margin><script>{_LOADER % _ELEMENT['script']}</script></div>"


def figure(X: Any, y: Any = None, **settings: Any) -> Figure:
    """A live figure of these points, which trains in the reader's browser and needs no network.

    Args:
        X: an array or a DataFrame. Two columns are the axes. One column is the x of a regression.
        y: a class for each row, or the values of a regression. Without it, one class is fitted.
        settings: those of the `<wide-margin>` tag, as in `kernel="rbf", C=10, x_range=(-1, 5)`.

    Raises:
        ValueError: naming the row, the column or the setting that cannot be shown.
    """
    if not _ELEMENT:
        raise RuntimeError("This is source for widemargin.py. Only that built file, in dist/, holds the figure.")
    try:
        columns = np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"X must hold only numbers: {error}") from error
    columns = columns[:, None] if columns.ndim == 1 else columns
    if columns.ndim != 2 or columns.shape[1] not in (1, 2) or (columns.shape[1] == 1 and y is None):
        raise ValueError(f"X needs two columns, or one and y for a regression, and has shape {columns.shape}.")
    if not 0 < len(columns) <= _ELEMENT["points"]:
        raise ValueError(f"X has {len(columns)} rows, and a figure holds from 1 to {_ELEMENT['points']}.")
    targets = np.ones(len(columns), dtype=int) if y is None else np.asarray(y)
    if targets.shape not in ((len(columns),), (len(columns), 1)):
        raise ValueError(f"y needs one value for each of the {len(columns)} rows of X, and has shape {targets.shape}.")
    targets = targets.ravel()

    names = list(getattr(X, "columns", [getattr(X, "name", None)]))
    defaults: dict[str, Any] = {"estimator": "one-class", "kernel": "rbf"} if y is None else {}
    if columns.shape[1] == 1:
        columns, targets = np.column_stack([columns, targets.astype(np.float64)]), np.ones(len(columns), dtype=int)
        names, defaults = [*names, getattr(y, "name", None)], {"estimator": "svr"}
    elif settings.get("estimator") in ("svr", "nu-svr"):
        raise ValueError("A regression is drawn against one column, and X has two.")
    defaults.update({axis: name[:80] for axis, name in zip(("x_label", "y_label"), names) if isinstance(name, str)})

    chosen = {"points": _points(columns, targets), **defaults, **settings}
    return Figure({_attribute(name): _setting(value) for name, value in chosen.items() if value is not None})


def _points(columns: NDArray[np.float64], targets: NDArray[Any]) -> str:
    labels = [str(target) for target in targets.tolist()]
    for row, (place, label) in enumerate(zip(columns, labels)):
        if not np.isfinite(place).all() or label in ("", "nan", "None", "<NA>") and not _is_word(targets[row]):
            raise ValueError(f"Row {row} has a missing or infinite value. Drop it, or fill it in.")
    if len(set(labels)) > _ELEMENT["classes"]:
        raise ValueError(f"y has {len(set(labels))} classes, and a figure shows at most {_ELEMENT['classes']}.")
    protected = [re.sub(r"[\\,;\n]|^\s|\s$", r"\\\g<0>", label) for label in labels]
    return ";".join(f"{x!r},{y!r},{label}" for (x, y), label in zip(columns.tolist(), protected))


def _is_word(target: object) -> bool:
    return isinstance(target, str) and target != ""


def _attribute(name: str) -> str:
    attribute = name.lower().replace("_", "-")
    if attribute not in _ELEMENT["settings"]:
        known = ", ".join(setting.replace("-", "_") for setting in _ELEMENT["settings"])
        raise ValueError(f"A figure has no setting {name!r}. It has {known}.")
    return attribute


def _setting(value: Any) -> str:
    """The figure checks the values, and shows a notice for a bad one."""
    return " ".join(str(part) for part in value) if np.ndim(value) > 0 else str(value)


def _escaped(text: str) -> str:
    """Beyond what HTML needs: JupyterLab and Quarto look for mathematics, Markdown and shortcodes in a cell's output."""
    return re.sub(r"[\r\n`\\\[${]", lambda match: f"&#{ord(match[0])};", html.escape(text))


# The script is packed, which keeps a notebook small and leaves nothing in it for a converter to rewrite.
_LOADER = """if (!customElements.get("wide-margin")) {
  const packed = new Blob([Uint8Array.from(atob("%s"), (byte) => byte.charCodeAt(0))]);
  new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).text()
    .then((text) => document.head.append(Object.assign(document.createElement("script"), { text })));
}"""

# The build fills this in: the element's script, the names of its settings, and its limits.
_ELEMENT: dict[str, Any] = {}

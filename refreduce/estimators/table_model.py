"""A fitted estimator together with the preparation of its table's columns."""

from __future__ import annotations

from typing import Any

from ..data.preparation import Preparation
from .base import answer_like

_ON_ROWS = (
    "predict",
    "margins",
    "decisions",
    "top_k",
    "class_scores",
    "decision_function",
    "predict_proba",
    "score",
    "rank",
)


class TableModel:
    """What `refreduce fit` saves. It has its estimator's methods, but takes rows of raw cells.

    A row is a sequence in the order of `preparation.columns`, or a dict by column name. A pandas
    table is matched by name. `label` is the name of the column that the model predicts.

    Cells are read as `refreduce predict` reads them. `preparation.options` stands for its options.
    """

    def __init__(self, preparation: Preparation, estimator: Any, label: str | None = None) -> None:
        self.preparation = preparation
        self.estimator = estimator
        self.label = label

    def __getattr__(self, name: str) -> Any:
        if name in _ON_ROWS:
            method = getattr(self.estimator, name)
            return lambda X, *more, **options: method(self._features(X), *more, **options)
        if name.endswith("_") and not name.startswith("_"):
            return getattr(self.estimator, name)
        raise AttributeError(f"a TableModel has no attribute {name!r}")

    def explain(self, x: Any) -> Any:
        """Trace one row's prediction or, for a ranker, the ordering of one query's rows."""
        if hasattr(self.estimator, "rank"):
            return self.estimator.explain(self._features(x))
        rows = self._features(x if hasattr(x, "columns") else [x])
        return self.estimator.explain(rows[0] if len(rows) == 1 else rows)

    def __repr__(self) -> str:
        return f"<TableModel: {self.estimator!r} on {len(self.preparation.columns)} columns>"

    def _features(self, X: Any) -> Any:
        return answer_like(X, self.preparation.features(X))

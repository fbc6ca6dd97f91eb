"""What every estimator shares: scikit-learn's conventions, kept without importing it."""

from __future__ import annotations

import sys
from typing import Any, TypeVar

from ..data.texts import is_named
from ..spec.classes import check_labels
from ..spec.errors import RefreduceError
from ..spec.inputs import check_length, check_list, check_option, check_rows

Self = TypeVar("Self", bound="Estimator")


class Estimator:
    """Parameters are the arguments of `__init__`. They are stored as given and checked by `fit`."""

    n_features_in_: int
    feature_names_in_: Any

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters; with `deep`, also those of nested estimators, as `outer__inner`."""
        params = {name: getattr(self, name) for name in self._parameter_names()}
        for name, value in list(params.items()):
            if deep and hasattr(value, "get_params") and not isinstance(value, type):
                params.update({f"{name}__{key}": item for key, item in value.get_params().items()})
        return params

    def set_params(self: Self, **params: Any) -> Self:
        """Set parameters, nested ones as `outer__inner`."""
        for key in params:
            check_option("the parameter", key.partition("__")[0], self._parameter_names())
        for key in sorted(params, key=lambda key: "__" in key):
            name, _, inner = key.partition("__")
            if inner:
                self._nested(name).set_params(**{inner: params[key]})
            else:
                setattr(self, name, params[key])
        return self

    def __repr__(self) -> str:
        defaults = type(self)().get_params(deep=False)
        given = {name: repr(value) for name, value in self.get_params(deep=False).items()}
        shown = [f"{name}={text}" for name, text in given.items() if text != repr(defaults[name])]
        return f"{type(self).__name__}({', '.join(shown)})"

    def __getstate__(self) -> dict[str, Any]:
        """An executor is a live resource, so a pickle leaves it behind."""
        return {name: None if name == "executor" else value for name, value in vars(self).items()}

    def __sklearn_clone__(self: Self) -> Self:
        """An unfitted copy, which shares any executor."""
        from sklearn.base import clone

        params = self.get_params(deep=False)
        copies = {name: clone(params[name], safe=False) for name in params.keys() - {"executor"}}
        return self._unfitted(**copies)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type=None, target_tags=TargetTags(required=True))

    @classmethod
    def _parameter_names(cls) -> tuple[str, ...]:
        code = cls.__init__.__code__
        return code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]

    def _unfitted(self: Self, **changes: Any) -> Self:
        """A new estimator with the same parameters, apart from the changes."""
        return type(self)(**{**self.get_params(deep=False), **changes})

    def _nested(self, name: str) -> Any:
        value = getattr(self, name)
        if not hasattr(value, "set_params") or isinstance(value, type):
            raise RefreduceError("unknown-option", f"{name} is {value!r}, which has no parameters")
        return value

    def _note_features(self, X: Any, width: int) -> None:
        self.n_features_in_ = width
        vars(self).pop("feature_names_in_", None)
        if hasattr(X, "columns") and all(isinstance(name, str) for name in X.columns):
            self.feature_names_in_ = answer_like(X, list(X.columns), object)

    def _check_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            message = f"this {type(self).__name__} is not fitted yet: call fit first"
            raise RefreduceError("not-fitted", message)

    def _rows(self, X: Any) -> list[list[float]]:
        """Check the rows to predict."""
        self._check_fitted()
        if hasattr(self, "feature_names_in_"):
            X = _by_name(X, list(self.feature_names_in_))
        return check_rows("X", X, self.n_features_in_)


class Classifier(Estimator):
    classes_: Any

    def predict(self, X: Any) -> Any:
        raise NotImplementedError

    def score(self, X: Any, y: Any) -> float:
        """The share of rows that are predicted rightly. An abstention is wrong."""
        predictions = list(self.predict(X))
        labels = self._true_labels(y, len(predictions))
        return [p == label for p, label in zip(predictions, labels)].count(True) / len(labels)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags

    def _true_labels(self, y: Any, n_rows: int) -> list[Any]:
        """Check the labels that predictions are compared with."""
        labels, known = check_targets(y, n_rows), check_labels("classes_", self.classes_)
        if isinstance(labels[0], str) != isinstance(known[0], str):
            message = f"y[0] is {labels[0]!r}, but the model's classes are like {known[0]!r}"
            raise RefreduceError("bad-label", message)
        return labels


def check_targets(y: Any, n_rows: int) -> list[Any]:
    """One label per row, from a list or from a table of one column."""
    items = check_list("y", y)
    if all(isinstance(item, list) and len(item) == 1 for item in items):
        items = [item for (item,) in items]
    check_length("y", items, n_rows, "row of X")
    return check_labels("y", items)


def answer_like(given: Any, values: list[Any], dtype: Any = None) -> Any:
    """A plain list, or an array if the caller gave NumPy or pandas input."""
    if type(given) is list or not hasattr(given, "__array__") or "numpy" not in sys.modules:
        return values
    return sys.modules["numpy"].array(values, dtype=dtype)


def labels_like(given: Any, labels: list[Any]) -> Any:
    """Like `answer_like`, but keeps the labels that NumPy would change, such as huge integers."""
    answer = answer_like(given, labels)
    if answer is labels or answer.tolist() == labels:
        return answer
    return answer_like(given, labels, object)


def _by_name(X: Any, names: list[str]) -> Any:
    """Put the columns of a pandas table, or of its single rows, in the order of `names`."""
    if isinstance(X, (list, tuple)):
        return [_by_name(row, names) if is_named(row) else row for row in X]
    if not is_named(X) or list(X.keys()) == names:
        return X
    for name in names:
        if name not in X:
            raise RefreduceError("bad-column", f"X lacks the column {name!r}, which fit was given")
    return X[names]

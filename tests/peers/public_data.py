"""The CSV files of a data folder, split and standardised as every published figure assumes."""

from pathlib import Path
from typing import NamedTuple

from refreduce.data.dataset import read_dataset
from refreduce.data.options import ReadOptions
from refreduce.data.preparation import Preparation

NAMES = ("iris", "wine", "glass", "vehicle", "digits", "letter", "penguins")
LABELS = {"letter": "lettr", "penguins": "species"}


class Split(NamedTuple):
    X: list
    y: list
    test_X: list
    test_y: list


def read_split(folder, name, n_rows=3000, standardise=True):
    """Of the first rows, hold out every third. Standardise on the others."""
    data = read_dataset(str(Path(folder, f"{name}.csv")), ReadOptions(label=LABELS.get(name)))
    positions = range(min(n_rows, len(data.rows)))
    train = data.subset([p for p in positions if p % 3 != 2])
    test = data.subset([p for p in positions if p % 3 == 2])
    preparation = Preparation.learn(train, standardise)
    X, test_X = preparation.transform(train.rows), preparation.transform(test.rows)
    return Split(X, train.labels, test_X, test.labels)

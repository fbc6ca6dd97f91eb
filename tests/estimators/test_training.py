"""Fitting on several cores, or on anyone's executor."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from refreduce import OneVsRestClassifier, RefreduceError
from refreduce.data.dataset import read_dataset
from refreduce.estimators.model_file import to_document

GLASS = read_dataset("glass").subset(range(0, 214, 3))


def document(learner="svc", method="ovo", **options):
    model = OneVsRestClassifier(learner, method, **options)
    return to_document(model.fit(GLASS.rows, GLASS.labels))


class Dies:
    """A learner that ends the process that receives it."""

    def __reduce__(self):
        return os._exit, (1,)

    fit = predict = None


@pytest.mark.parametrize(
    ("learner", "method"), [("svc", "ovo"), ("logistic", "ova"), ("perceptron", "ecoc")]
)
def test_a_process_pool_gives_the_same_bits(learner, method):
    assert document(learner, method, n_jobs=2) == document(learner, method)


def test_the_data_is_sent_once_per_worker():
    class Counting(ThreadPoolExecutor):
        tasks = 0

        def submit(self, task):
            self.tasks += 1
            return super().submit(task)

    with Counting(3) as executor:
        assert document(executor=executor, n_jobs=3) == document()
    assert executor.tasks == 3  # for 15 binary problems


def test_a_dead_worker_is_a_clear_error():
    with pytest.raises(RefreduceError, match="a worker died") as caught:
        document(Dies(), n_jobs=2)
    assert caught.value.code == "worker-failed"


def test_a_refusal_in_a_worker_keeps_its_code():
    with pytest.raises(RefreduceError) as caught:
        OneVsRestClassifier("logistic", n_jobs=2).fit([[1e200], [-1e200]], [0, 1])
    assert caught.value.code == "overflow"


def test_dask_gives_the_same_bits():
    distributed = pytest.importorskip("distributed")
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    cluster = distributed.LocalCluster(n_workers=2, **settings)
    with cluster, distributed.Client(cluster) as client:
        assert document(executor=client.get_executor()) == document()


def test_a_learner_that_cannot_travel_is_refused():
    class Local:
        fit = predict = None

    with pytest.raises(RefreduceError, match="cannot be pickled"):
        document(Local, n_jobs=2)

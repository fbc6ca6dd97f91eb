"""The oracle finds the peers' known faults through the adapters, and no fault in a convention."""

import json
from importlib import import_module
from pathlib import Path

import pytest

from refreduce.cli.main import main
from refreduce.conformance import REFERENCE, Port, check, peers
from refreduce.conformance.operations import arguments
from refreduce.conformance.peers.survey import survey
from refreduce.conformance.peers.table import as_markdown, as_record

pytestmark = pytest.mark.filterwarnings("ignore")  # peers warn of edge cases

X, Y = [[0], [10], [20]], [0, 1, 2]
INF = float("inf")


def load(name):
    if not peers.is_installed(name.split("-")[0]):
        pytest.skip("the peer is not installed")
    return peers.load(name)[0]


def failed(found):
    return {trial.case.id: trial for trial in found.report.failures}


# Each probe shows a fault with no adapter and no oracle, so that a mended peer is no false alarm.


def sklearn_shares_a_codeword():
    from sklearn.multiclass import OutputCodeClassifier
    from sklearn.tree import DecisionTreeClassifier

    model = OutputCodeClassifier(DecisionTreeClassifier(), random_state=13)
    return list(model.fit(X, Y).predict(X)) != Y


def sklearn_with(reduction, method, outputs):
    """A fitted reduction whose three learners give these outputs for their positive side."""
    import numpy as np
    from sklearn import linear_model, multiclass, naive_bayes

    margins = method == "decision_function"
    learner = linear_model.Perceptron() if margins else naive_bayes.MultinomialNB()
    model = getattr(multiclass, reduction)(learner).fit(X, Y)
    for each, value in zip(model.estimators_, outputs):
        output = np.array([value] if margins else [[1 - value, value]])
        setattr(each, method, lambda _, output=output: output)
        each.predict = lambda _, value=value: np.array([int(value > (0 if margins else 0.5))])
    return model


def sklearn_leaves_probabilities_uncentred():
    return (
        sklearn_with("OneVsOneClassifier", "predict_proba", [0.01, 0.51, 0.49]).predict([[0]]) != 0
    )


def sklearn_lets_nan_win():
    return sklearn_with("OneVsOneClassifier", "decision_function", [1, INF, 1]).predict([[0]]) != 2


def sklearn_probabilities_vanish():
    model = sklearn_with("OneVsRestClassifier", "predict_proba", [0.0] * 3)
    return model.predict_proba([[0]]).sum() == 0


def sklearn_ndcg_passes_one():
    grades = [[3, 2, 0, 3, 3, 2, 3]]
    return import_module("sklearn.metrics").ndcg_score(grades, grades) > 1


def svc_contradicts_its_scores():
    model = import_module("sklearn.svm").SVC(kernel="linear").fit([[-1], [1], [3]], Y)
    return model.predict([[0]]) != model.decision_function([[0]]).argmax()


def tuiml(*options):
    return import_module("tuiml.algorithms.ensemble").OneVsRestClassifier(*options).fit(X, Y)


def tuiml_shifts_columns():
    return list(tuiml("SVC", "ecoc", 1).predict(X)) != Y


def tuiml_loses_parameters():
    return tuiml(import_module("tuiml.algorithms.svm").SVC(C=123)).estimators_[0].C != 123


def tuiml_reads_the_wrong_side():
    return list(tuiml("SVC", "ova").predict(X)) != Y


def tuiml_probabilities_vanish():
    model = tuiml()
    for each in model.estimators_:
        each.predict_proba = lambda _: import_module("numpy").array([[1.0, 0.0]])
    return model.predict_proba([[0]]).sum() == 0


@pytest.mark.parametrize(
    ("probe", "name", "case", "named"),
    [
        (sklearn_shares_a_codeword, "sklearn-ecoc", "codes/own-code", "share a codeword"),
        (sklearn_shares_a_codeword, "sklearn-ecoc", "fit/perfect-learner", "predictions [0, 0, 2]"),
        (
            sklearn_leaves_probabilities_uncentred,
            "sklearn-ovo",
            "fit/probabilities-are-centred",
            "predictions [2]",
        ),
        (sklearn_lets_nan_win, "sklearn-ovo", "pairs/infinite-margin", "winner 0"),
        (
            sklearn_probabilities_vanish,
            "sklearn-ova",
            "proba/all-zero-of-three",
            "probabilities [0, 0",
        ),
        (sklearn_ndcg_passes_one, "sklearn-ndcg", "measure/ideal-is-exactly-one", "above 1"),
        (svc_contradicts_its_scores, "libsvm-ovo", "fit/scores-agree-at-zero", "contradicts"),
        (tuiml_shifts_columns, "tuiml-ecoc", "every/own-code/3", "predictions [1, 0, 0]"),
        (tuiml_loses_parameters, "tuiml-ovo", "fit/pair-keeps-parameters", "predictions [1]"),
        (tuiml_reads_the_wrong_side, "tuiml-ova", "fit/one-vs-all-polarity", "predictions [0]"),
        (tuiml_probabilities_vanish, "tuiml-ova", "proba/all-zero", "probabilities [0, 0"),
    ],
)
def test_a_fault_is_found_if_and_only_if_the_peer_has_it(probe, name, case, named):
    found = survey(load(name), in_process=True, only=[case])
    assert [trial.case.id for trial in found.report.checked] == [case]
    assert (found.verdict == "at fault") == bool(probe())
    assert named in str(found.report) or not probe()


def test_hash_order_is_found_by_a_second_process():
    part = load("river-ovo")
    model = import_module("river.multiclass").OneVsOneClassifier(None)
    if not isinstance(getattr(model, "classes", None), set):
        pytest.skip("river no longer keeps its classes in a set")
    found = survey(part, only=["fit/hash-order", "repeat/fit/hash-order"])
    assert list(failed(found)) == ["repeat/fit/hash-order"]
    assert "-- refreduce peers --serve river-ovo" in str(found.report)


def test_an_unstable_sort_is_named_but_is_no_fault():
    part, np = load("numpy-argsort"), import_module("numpy")
    scores = np.arange(300.0) % 3
    unstable = list(np.argsort(scores)) != list(np.argsort(scores, kind="stable"))
    report = check(part.port, only=["large/list"], examples=0)
    assert [group.mistake for group in report.groups] == ["unstable-sort"] * unstable
    found = survey(part, in_process=True, only=["large/list"])
    assert found.verdict == ("another convention" if unstable else "conforms")


@pytest.mark.parametrize(
    ("name", "only", "verdict"),
    [
        ("sklearn-ova", ["ova", "ties", "fit"], "conforms"),
        ("sklearn-ovo", ["pairs/zero*", "pairs/confidence-sign"], "another convention"),
        ("sklearn-ecoc", ["ecoc"], "another convention"),
        ("sklearn-learners", [], "conforms"),
        ("sklearn-precision", ["measure", "large"], "another convention"),
        ("libsvm-ovo", ["pairs", "every/learner"], "conforms"),
        ("libsvm-break-ties", ["pairs/zero*", "pairs/confidence-sign"], "another convention"),
        ("libsvm-learners", [], "conforms"),
        ("river-ova", ["ova", "ties", "proba", "fit"], "conforms"),
        ("river-ovo", ["pairs", "fit", "every/given-learner"], "another convention"),
        ("river-ecoc", ["ecoc", "every/own-code"], "another convention"),
        ("tuiml-ova", ["ova", "ties", "fit_given"], "conforms"),
        ("tuiml-ovo", ["pairs", "fit_given"], "another convention"),
        ("tuiml-ecoc", ["ecoc"], "another convention"),
        ("scipy-ordinal", ["order", "large"], "another convention"),
        ("scipy-ranks", ["order", "large"], "conforms"),
        ("scipy-tau", ["kendall", "large"], "conforms"),
        ("numpy-stable", ["order", "large"], "conforms"),
        ("pytrec_eval", ["measure", "large"], "another convention"),
    ],
)
def test_conventions_and_rounding_are_not_faults(name, only, verdict):
    found = survey(load(name), in_process=True, only=only)
    assert found.verdict == verdict, found.report


@pytest.mark.parametrize(
    ("name", "op", "claim"),
    [
        ("sklearn-ovo", "decide_all_pairs", {"tie_break": ["lowest"]}),
        ("sklearn-ecoc", "decide_ecoc", {"decoding": ["hamming"]}),
        ("libsvm-break-ties", "decide_all_pairs", {"zero": ["second"]}),
        ("tuiml-ecoc", "decide_ecoc", {"outputs": ["margin"]}),
        ("scipy-ordinal", "permutation", {"ties": ["earlier"]}),
    ],
)
def test_a_convention_that_the_peer_does_not_follow_fails(name, op, claim):
    port = load(name).port
    taken = port.hello["operations"][op] | claim
    claimed = Port({op: port.operations[op]}, options={op: taken})
    cases = ["pairs/cycle", "pairs/zero*", "ecoc/*-is-not-*", "order/equal-ranks"]
    assert check(claimed, only=cases, examples=0).failures


def pairs_part(change, own_ties):
    def decide(**args):
        result = REFERENCE.answer("decide_all_pairs", args)["result"]
        return {"winner": change(result["tied"])}

    taken = {"tie_break": ["lowest"], "zero": ["second"]}
    return peers.part("made-up", "a rule", {"decide_all_pairs": decide}, own_ties, **taken)


@pytest.mark.parametrize(
    ("change", "own_ties", "verdict"),
    [
        (min, True, "conforms"),
        (max, True, "another convention"),
        (max, False, "at fault"),
        (lambda tied: 0, True, "at fault"),
    ],
)
def test_a_tie_rule_excuses_only_a_choice_among_the_tied(change, own_ties, verdict):
    assert survey(pairs_part(change, own_ties), in_process=True, only=["pairs"]).verdict == verdict


@pytest.mark.parametrize(("factor", "verdict"), [(1 - 1e-15, "conforms"), (0.99, "at fault")])
def test_rounding_excuses_only_the_last_digits(factor, verdict, monkeypatch):
    def tau(**args):
        return {"value": factor * REFERENCE.answer("kendall_tau", args)["result"]["value"]}

    part = peers.part("scipy-made-up", "tau", {"kendall_tau": tau}, empty=["zero"])
    found = survey(part, in_process=True, only=["kendall/tau-b"])
    monkeypatch.setattr("refreduce.conformance.peers.table.version", lambda _: "made-up 1")
    assert as_record(found)["rounding"] == ["kendall/tau-b"] * (verdict == "conforms")
    assert f"| made-up 1: tau | {verdict} |" in as_markdown([found])
    assert ("FAIL kendall/tau-b" in as_markdown([found])) == (verdict == "at fault")


def test_trec_eval_takes_tied_documents_by_falling_id():
    request = arguments("ndcg", relevance=[1, 0, 0], scores=[0, 0, 0])
    assert load("pytrec_eval").port.answer("ndcg", request) == {"result": {"value": 0.5}}


def test_the_command_prints_json(capsys):
    load("numpy")
    assert main(["peers", "numpy-stable", "--json"]) == 0
    (record,) = json.loads(capsys.readouterr().out)
    assert (record["verdict"], record["faults"]) == ("conforms", [])
    assert record["library"] == f"numpy {import_module('numpy').__version__}"
    assert record["cases"] > 500


def test_the_command_refuses_what_it_cannot_check(capsys, monkeypatch):
    assert main(["peers", "weka"]) == 2
    assert "sklearn" in capsys.readouterr().err
    monkeypatch.setattr(peers, "is_installed", lambda _: False)
    assert main(["peers"]) == 2
    assert "no peer is installed" in capsys.readouterr().err


@pytest.mark.parametrize("peer", peers.PEERS)
def test_the_page_has_every_part(peer):
    load(peer)
    page = (Path(__file__).parents[2] / "docs" / "peers.md").read_text(encoding="utf-8")
    assert [part.name for part in peers.load(peer) if f"| `{part.name}` |" not in page] == []

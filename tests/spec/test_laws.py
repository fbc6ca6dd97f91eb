"""The reference obeys the laws that ports are held to, and each law can be broken."""

import pytest

from refreduce.conformance import REFERENCE, Port, check

LAWS = pytest.importorskip("refreduce.conformance.laws").LAWS

# For each law, a change to one operation's result that breaks it.
BREAKS = {
    "perfect-learners": ("decide_ecoc", lambda result, args: {"tied": [0]}),
    "codes-correct-errors": ("correctable", lambda r, a: {"correctable": r["correctable"] + 1}),
    "renaming-classes": ("decide_all_pairs", lambda result, args: {"tied": result["tied"][:1]}),
    "wins-add-up": ("decide_all_pairs", lambda r, a: {"evidence": list(map(int, r["evidence"]))}),
    "rows-are-independent": ("predict_model", lambda r, a: {"predictions": [len(a["rows"])] * 2}),
    "code-forms": ("decide_one_vs_all", lambda result, args: {"tied": result["tied"][:1]}),
    "exact-ties": ("decide_ecoc", lambda result, args: {"tied": result["tied"][:1]}),
    "probabilities-add-up": ("probabilities", lambda r, a: {"probabilities": [0.5, 0.4]}),
    "order-and-permutation": ("order", lambda result, args: {"order": result["order"][::-1]}),
    "permutation-maximises": ("permutation", lambda r, a: {"ranks": r["ranks"][::-1]}),
    "increasing-maps": ("dcg", lambda result, args: {"value": min(args["scores"][0], 1e9)}),
    "ideal-scores-one": ("ndcg", lambda result, args: {"value": result["value"] + 2e-16}),
    "ties-are-averaged": ("dcg", lambda r, a: {"value": r["value"] + (a["ties"] == "average")}),
    "kendall-counts-pairs": ("kendall_loss", lambda r, a: {"value": round(r["value"])}),
}


@pytest.mark.parametrize("name", LAWS)
def test_the_reference_obeys(name):
    report = check(REFERENCE, only=[f"law/{name}"], examples=30)
    assert report.ok, report
    assert len(report.checked) == 30


@pytest.mark.parametrize("name", LAWS)
def test_the_law_can_be_broken(name, monkeypatch):
    monkeypatch.setattr("refreduce.conformance.search._SHRINKS", 0)
    op, change = BREAKS[name]
    wrong = {op: lambda **args: change(REFERENCE.operations[op](**args), args)}
    report = check(Port(REFERENCE.operations | wrong), only=[f"law/{name}"], examples=200)
    assert [trial.case.id for trial in report.failures] == [f"law/{name}"]
    assert LAWS[name].__doc__ in str(report)

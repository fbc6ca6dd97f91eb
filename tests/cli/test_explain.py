import json
import shlex
from pathlib import Path

import pytest

from refreduce import OneVsRestClassifier, save


def traced(cli, command):
    status, out, err = cli(["explain", *shlex.split(command), "--json"])
    assert status == 0, err
    return json.loads(out)


@pytest.mark.parametrize(
    "typed",
    [
        "-1 2 -0.5",
        "-1,2,-0.5",
        "-1, +2, -.5",
        "'(-1, 2, -0.5)'",
        "[-1,2,-5e-1]",
        "'-1 2 -0.5'",
        "−1 2 −0.5",
        "-1e0 2. -5E-1",
    ],
)
def test_numbers_as_a_student_types_them(cli, typed):
    assert traced(cli, f"--margins {typed}")["margins"] == [-1, 2, -0.5]
    assert traced(cli, f"--scores {typed}")["result"] == [1, 2, 0]


@pytest.mark.parametrize(
    ("command", "result"),
    [
        ("--margins -inf -1 --classes no yes", "yes"),
        ("--method ovo --margins 1 -2 1 --classes A,B,C --tie-break confidence", "C"),
        ("--margins 0 1 1 --zero first", 0),
        ("--margins 1 1 --tie-break abstain", None),
        ("--margins 1 1 --tie-break prior --priors 3 9", 1),
        ("--code '+++ ---' --margins 10 -1 -1", 0),
        ("--code ---,+++ --margins 10 -1 -1 --decoding hamming", 0),
        ("--method ecoc --classes 4 --margins -1 -1 -1 1 -1 1 -1", 3),
        ("--scores 1 1 --ties later", [1, 0]),
        ("--labels 10 9 --method ovo", [{"positions": [0, 1], "signs": [-1, 1]}]),
    ],
)
def test_exercises(cli, command, result):
    assert traced(cli, command)["result"] == result


@pytest.mark.parametrize("method", ["ova", "ovo", "ecoc"])
def test_a_row_is_traced_to_what_predict_writes(cli, method):
    cli(f"fit blobs -o m.json --method {method} --outputs sign --tie-break random")
    predictions = cli("predict m.json blobs").out.split()
    for row in [1, *range(61, 121, 9), 300]:
        trace = traced(cli, f"m.json --row {row} blobs")
        assert (trace["result"], trace["line"]) == (predictions[row], row + 1)


def test_labels_and_training_sets_come_from_the_data_if_it_has_them(cli):
    cli("fit iris -o m.json --method ovo")
    out = cli("explain m.json iris --row 51 --training-sets").out
    assert "Its label in the file is versicolor." in out and "3 training sets from 150 rows" in out
    Path("new.csv").write_text("petal_width,petal_length,sepal_width,sepal_length\n0.2,,3.5,5\n")
    status, out, err = cli("explain m.json new.csv --training-sets")
    assert status == 0 and "petal_length=missing" in out and "Its label" not in out
    assert "each class gets one row" in err


def test_a_model_saved_from_python(cli):
    save(OneVsRestClassifier().fit([[0, 0], [5, 5], [9, 0]], ["a", "b", "c"]), "m.json")
    Path("new.csv").write_text("5,4\n9,1\n")
    assert traced(cli, "m.json new.csv --row 2")["result"] == "c"


def test_a_ranker_traces_the_query_of_the_row(cli):
    Path("r.csv").write_text("qid,a,rel\n1,1,0\n2,5,1\n1,3,2\n2,1,0\n1,2,1\n")
    cli("rank fit r.csv -o m.json")
    trace = traced(cli, "m.json r.csv --row 3")
    assert (trace["query"], trace["lines"], trace["result"]) == ("1", [2, 4, 6], [1, 2, 0])


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("", "give MODEL and DATA"),
        ("m.json", "give both"),
        ("m.json iris --row 151", "iris has 150 rows"),
        ("m.json iris --row 0", "1 or more"),
        ("m.json glass", "[bad-column]"),
        ("m.json iris --tie-break highest", "cannot go with a MODEL"),
        ("m.json iris --row 51", "iris, line 52: classes [0, 1, 2] are tied"),
        ("--margins 1 x", "'x', not a number"),
        ("--margins 1 nan", "not a number"),
        ("--margins 1,5 2,5", "write 1,5 as 1.5"),
        ("--margins 1 2 --method ovo", "[length-mismatch]"),
        ("--margins 1 1 --tie-break error", "[tie]"),
        ("--margins 1 2 3 --method ecoc", "--classes"),
        ("--margins 1 2 --method ova --loss hinge", "--loss is for --method ecoc"),
        ("--margins 1 2 --scores 1 2", "cannot go with"),
        ("--scores 1 2 --row 2", "cannot go with"),
    ],
)
def test_refusals(cli, command, expected):
    cli("fit iris -o m.json --outputs sign --tie-break error")
    status, out, err = cli(f"explain {command}")
    assert (status, out) == (2, "") and expected in err

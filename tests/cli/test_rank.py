import json
from pathlib import Path

import pytest

TRAIN = "0 qid:a 1:1\n1 qid:b 1:9\n2 qid:a 1:3\n1 qid:a 1:2 2:1\n0 qid:b 1:8 2:1\n"


def measured(cli, arguments):
    results = json.loads(cli(f"rank evaluate {arguments} --json").out)["results"]
    return {result["measure"]: result["value"] for result in results}


@pytest.mark.parametrize("scores", ["2 1 6 -1 0.5", "2,1,6,-1,0.5", "lines", "table", "one-line"])
def test_the_textbook_s_ordering(cli, scores):
    Path("lines").write_text("2\n1\n6\n-1\n0.5\n")
    Path("one-line").write_text("2 1 6 -1 0.5\n")
    Path("table").write_text("doc;Score\na;2\nb;1\nc;6\nd;-1\ne;0,5\n")
    result = json.loads(cli(f"rank order {scores} --json").out)
    assert (result["order"], result["permutation"]) == ([2, 0, 1, 4, 3], [4, 3, 5, 1, 2])


def test_tie_rules_and_shared_ranks(cli):
    result = json.loads(cli("rank order 0 1 0 --ties later --top 2 --ranks average --json").out)
    assert (result["order"], result["tied"], result["ranks"]) == ([1, 2], [[0, 2]], [1.5, 3, 1.5])
    assert "[tie]" in cli("rank order 0 1 0 --ties error").err
    assert "1 0 2" in cli("rank order 0 inf 0").out


def test_scores_that_could_be_misread_are_refused(cli):
    assert "scores[1] is 'nan'" in cli("rank order 1 nan").err
    assert "write 1,5 as 1.5" in cli("rank order 1,5 2,5").err
    Path("commas").write_text("1,5\n2,5\n")
    assert "--decimal comma" in cli("rank order commas").err
    assert json.loads(cli("rank order commas --decimal comma --json").out)["order"] == [1, 0]


@pytest.mark.parametrize("learner", ["logistic", "perceptron", "svc"])
def test_fit_predict_and_evaluate(cli, learner):
    Path("train.svm").write_text(TRAIN)
    facts = json.loads(cli(f"rank fit train.svm -o r.json --learner {learner} --json").out)
    assert (facts["n_queries"], facts["n_pairs"]) == (2, 4)
    Path("test.svm").write_text("0 qid:c 1:1 #x\n1 qid:d 1:0 #y\n1 qid:c 1:5 #z\n")
    for option, expected in {
        "": "xc2 yd1 zc1",
        "--sort": "zc1 xc2 yd1",
        "--top 1": "zc1 yd1",
    }.items():
        out = cli(f"rank predict r.json test.svm --id comment {option}").out
        rows = [line.split(",") for line in out.splitlines()[1:]]
        assert [doc + query + place for doc, query, _, place in rows] == expected.split()
    assert measured(cli, "r.json test.svm --measure ndcg,kendall_loss") == {
        "ndcg": 1,
        "kendall_loss": 0,
    }


def test_a_model_of_the_other_kind_points_to_its_command(cli):
    Path("train.svm").write_text(TRAIN)
    cli("rank fit train.svm -o r.json")
    cli("fit train.svm -o c.json")
    assert "'refreduce rank predict'" in cli("predict r.json train.svm").err
    assert "'refreduce predict'" in cli("rank predict c.json train.svm").err


def test_published_values_from_a_column_or_a_file_of_scores(cli):
    Path("d.csv").write_text("qid,grade,s\n1,1,3\n1,2,2\n1,3,1\n")
    Path("scores").write_text("3\n2\n1\n")
    by_column = measured(cli, "d.csv --score s --k 3")
    assert by_column["ndcg@3"] == pytest.approx(0.7900, abs=5e-5)
    assert (by_column["precision@3"], by_column["kendall_tau"]) == (1, -1)
    by_file = measured(cli, "d.csv --scores scores --label grade --gain exponential")
    assert by_file["ndcg@10"] == pytest.approx(0.6806, abs=5e-5)
    assert "0.7900" in cli("rank evaluate d.csv --score s --per-query").out
    assert "one source" in cli("rank evaluate d.csv").err


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--convention sklearn", 0.7103),
        ("--convention trec_eval", 0.5),
        ("--convention trec_eval --id doc", 0.6309),  # c, b, a: the relevant item is second
        ("--convention lightgbm", 1),
        ("--convention lightgbm --ties later", 0.5),
        ("--ties sign", 0.7103),
    ],
)
def test_each_tool_s_rule_for_tied_scores(cli, options, expected):
    Path("d.csv").write_text("query,s,y,doc\nq,0,1,b\nq,0,0,a\nq,0,0,c\n")
    values = measured(cli, f"d.csv --score s --label y {options}")
    assert values["ndcg@10"] == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(("ties", "expected"), [("average", 0.5), ("later", 1), ("sign", 2 / 3)])
def test_kendall_loss_on_tied_scores(cli, ties, expected):
    Path("d.csv").write_text("query,s,y\nq,0,1\nq,0,0\nq,0,0\n")
    assert measured(cli, f"d.csv --score s --label y --ties {ties}")["kendall_loss"] == expected

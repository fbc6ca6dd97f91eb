"""Every new row is accounted for, and is read alike by the commands and from Python."""

import csv
import json
import random
import warnings
from pathlib import Path

import pytest

from refreduce import load

NUMBERS = "a,b,y\n1,1,p\n2,1,p\n6,2,q\n7,2,q\n"


@pytest.fixture
def predict(cli):
    """Fit on one text, and give the predictions and the standard error for another."""

    def run(train, new, fit_options="", options=""):
        Path("train.csv").write_text(train)
        Path("new.csv").write_text(new)
        assert cli(f"fit train.csv -o m.json {fit_options}").status == 0
        _, out, err = cli(f"predict m.json new.csv {options}")
        return out.split()[1:], err

    return run


@pytest.mark.parametrize(
    ("new", "lines"),
    [
        ("a,b\n,\n1,1\n6,2\n", [2, 3, 4]),
        ("a,b\n1,1\n6,2\n,\n", [2, 3, 4]),
        (",\n1,1\n,\n\n6,2\n", [1, 2, 3, 5]),
        ("1,\n6,\n", [1, 2]),
        ("a,b\n1,1\n,\n,\n\n", [2, 3, 4]),
        ("a,b\n,\n,\n", [2, 3]),
        ("a,b\n-,-\n1,1\n", [2, 3]),
    ],
)
def test_a_row_of_bare_separators_gets_its_prediction(predict, new, lines):
    rows, _ = predict(NUMBERS, new, options="--lines")
    assert [int(row.split(",")[0]) for row in rows] == lines


def test_empty_rows_can_be_skipped(predict):
    rows, err = predict(NUMBERS, "a,b\n1,1\n,\n,\n", options="--odd-rows skip")
    assert rows == ["p"] and "empty line 3, 4 at the end" in err


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("hue\nred\nhue\nred\n", "prp"),
        ("red\ndark blue\n", "pq"),
        ("dark blue\ndark blue\n", "qq"),
    ],
)
def test_a_known_category_is_data_wherever_it_stands(predict, new, expected):
    assert predict("hue,y\nred,p\ndark blue,q\nhue,r\n", new, "--header 1")[0] == list(expected)


def test_a_first_row_of_one_new_word_is_no_title(predict):
    assert len(predict("op,x,y\nmean,1,p\nmax,2,q\n", "median,\nmax,2\nmean,1\n")[0]) == 3


def test_na_beside_a_blank_is_a_category(predict):
    table = "region,x,y\nNA,1,p\n,1,q\nEU,1,r\n"
    assert predict(table, table)[0] == ["p", "q", "r"]
    predict(table.replace("\n,", "\n?,"), table)
    assert load("m.json").predict([[float("nan"), 1], ["?", 1]]) == ["p", "q"]


def test_a_blank_line_in_a_single_column_is_a_row(predict):
    rows, err = predict(NUMBERS, 'a\n\n1\n""\n7\n  \n', "--ignore b")
    assert len(rows) == 4 and rows[1::2] == ["p", "q"] and "empty line 6" in err


@pytest.mark.parametrize(("last", "notice"), [("sum", ""), ("Total", "may be totals"), ("#1", "")])
def test_a_last_row_of_text_is_predicted(predict, last, notice):
    train = "op,x,y\nsum,1,p\nmean,1,p\nmax,2,q\nmax,3,q\n#1,3,q\n"
    rows, err = predict(train, f"op,x\nmean,1\nmax,2\n{last},1\n", "--odd-rows keep")
    assert len(rows) == 3 and notice in err and bool(err) == bool(notice)


def test_totals_and_comments_among_numbers_are_reported(predict):
    rows, err = predict(NUMBERS, "a,b\n1,1\n# 2,1\n6,2\nTotal,3\n")
    assert rows == ["p", "q"] and "comment on line 3" in err and "totals on line 5" in err


def test_columns_without_names_do_not_shift(predict):
    train = "1,0,5,10\n2,1,5,10\n3,9,6,20\n4,10,6,20\n"
    rows, err = predict(train, "0,5,10\n1,5,10\n", "--ignore 1")
    assert not rows and "3 columns and the model has 2" in err and "--label" in err
    assert predict(train, "0,5,10\n1,5,10\n", "--ignore 1", "--label 3")[0] == ["10", "10"]
    assert predict(train, "7,0,5\n8,1,5\n", "--ignore 1", "--ignore 1")[0] == ["10", "10"]
    assert predict(train, train, "--ignore 1")[0] == ["10", "10", "20", "20"]
    rows, err = predict(train, "7,1,0,5\n8,2,1,5\n")  # as wide, but the last is no label
    assert not rows and "4 columns and the model has 3" in err


def test_a_blank_flag_predicts(predict):
    table = "x,flag,y\n1,,no\n1,yes,yes\n2,,no\n2,yes,yes\n"
    assert predict(table, table)[0] == ["no", "yes", "no", "yes"]


def test_a_model_with_no_blank_category_fills_a_blank(predict):
    rows, err = predict("c,y\nu,p\nv,q\nv,q\n", "c,z\n,1\nNA,1\n")
    assert rows == ["q", "q"] and "filled 2 missing cells" in err


def test_a_number_finds_its_category_however_it_is_written(predict):
    train = "g,y\n1,a\n2,b\n3,c\n"
    assert predict(train, "g\n1.0\n2.0\n3.0\nTrue\n", "--categorical g") == (list("abca"), "")
    model = load("m.json")
    assert model.predict([[1.0], ["2.0"], [3], [True]]) == list("abca")
    with pytest.warns(UserWarning, match="'g': 1 row with a category not seen.*'4'"):
        model.predict([[4]])


def test_a_model_remembers_how_its_cells_were_read(predict):
    train = "x;c;y\n1,200;CO;p\n1.200;Fe;q\n"
    rows, err = predict(train, "x;c\n1,200;Co\n1.200;Co\n", "--exact-text --decimal comma")
    assert rows == ["p", "q"] and "not seen" in err
    with pytest.warns(UserWarning, match="not seen"):
        assert load("m.json").predict([["1,200", "Co"], ["1.200", "Co"]]) == rows


def test_a_lone_sign_is_written_as_it_is(predict):
    assert predict("x,y\n1,+\n5,-\n", "x\n1\n5\n") == (["+", "-"], "")


def test_notices_are_in_json(cli, predict):
    predict("id,c,y\n1,u,p\n2,v,q\n", "c\nu\nw\nv\n")
    for command in ("fit train.csv -o m.json", "evaluate train.csv --test train.csv"):
        assert "left out 'id'" in json.loads(cli(f"{command} --json").out)["notices"][0]
    assert "'w'" in json.loads(cli("explain m.json new.csv --row 2 --json").out)["notices"][-1]
    assert json.loads(cli("rank order 1 2 --json").out)["notices"] == []
    first, second, last = map(json.loads, cli("predict m.json new.csv --json").out.splitlines())
    assert first == {"prediction": "p"} and "'w'" in second["notices"][0]
    assert "notices" not in last and "'w'" in last["file_notices"][-1]


@pytest.mark.parametrize(
    "command",
    [
        "fit iris -o m.json --C 1 --C 10",
        "evaluate iris --hold-out 0.2 --test-size 0.3",
        "rank order 1 2 --top 1 --top 2",
    ],
)
def test_an_option_with_one_value_is_not_given_two(cli, command):
    status, _, err = cli(command)
    assert status == 2 and "given twice" in err


ROWS = "name,x,y\nann,1,0\nbob,2,0\ncy,4,1\ndee,8,1\n"


@pytest.mark.parametrize(
    ("rows", "options", "n_rows"),
    [
        ("Ann,3,1\n", "--exact-text", 5),
        ("Ann,3,1\n", "--merge-spellings", 5),
        ("#eve,3,1\n", "--odd-rows keep", 5),
        ("#eve,3,1\n", "--odd-rows skip", 4),
        ('"eve,3,1\nfay",5,0\n', "--quotes plain", 6),
        ('"eve,3,1\nfay",5,0\n', "--quotes csv", 5),
    ],
)
def test_an_option_that_a_refusal_names_works_in_every_command(cli, rows, options, n_rows):
    Path("d.csv").write_text(ROWS + rows)
    assert options in cli("fit d.csv -o m.json").err

    def run(command):
        status, out, _ = cli(f"{command} {options} --json")
        assert status == 0
        return out

    assert json.loads(run("fit d.csv -o m.json"))["n_rows"] == n_rows
    assert json.loads(run("evaluate d.csv --test d.csv"))["results"][0]["rows"] == n_rows
    assert len(run("predict m.json d.csv").splitlines()) == n_rows
    assert json.loads(run(f"explain m.json d.csv --row {n_rows} --training-sets"))["row"] == n_rows
    Path("d.csv").write_text((ROWS + rows).replace("\n", ",q\n").replace("y,q", "y,qid"))
    assert json.loads(run("rank fit d.csv -o r.json"))["n_rows"] == n_rows
    assert len(run("rank predict r.json d.csv").splitlines()) == n_rows
    assert json.loads(run("rank evaluate r.json d.csv"))["n_items"] == n_rows


@pytest.mark.parametrize(("options", "n_rows"), [("--exact-text", 6), ("--missing-label NA", 4)])
def test_either_reading_of_a_label_holds_for_the_test_file(cli, options, n_rows):
    Path("d.csv").write_text("x,region\n1,NA\n2,NA\n4,EU\n5,EU\n8,APAC\n9,APAC\n")
    assert options in cli("evaluate d.csv").err
    facts = json.loads(cli(f"evaluate d.csv --test d.csv {options} --json").out)
    assert facts["n_rows"] == facts["results"][0]["rows"] == n_rows


def test_a_row_number_does_not_give_the_class_away(cli):
    noise = random.Random(0)
    rows = (f"{n},{noise.random()},{'abc'[n // 100]}\n" for n in range(300))
    Path("d.csv").write_text("record,noise,class\n" + "".join(rows))
    honest, leaky = (
        json.loads(cli(f"evaluate d.csv --method ovo --json {options}").out)["results"][0]
        for options in ("", "--keep record")
    )
    assert honest["accuracy"] < 0.5 < 0.9 < leaky["accuracy"]


def test_test_rows_that_repeat_training_rows_are_counted(cli):
    assert "150 of 150 test rows" in cli("evaluate iris --test iris --method ova").err
    assert cli("evaluate iris --method ova").err == ""


# For each column: the cells of the training rows, and further ones for the new rows.
CELLS = {
    "x": (["1.5", "-2.25", "7", "", "NA"], ["3e2", "null"]),
    "code": (["1", "2", "03", ""], ["1.0", "3", "4", "NA"]),
    "ok": (["TRUE", "FALSE"], ["true", "False", "", "1"]),
    "region": (["NA", "EU", "APAC"], ["eu", " EU", "Mars"]),
    "garage": (["None", "single", "double"], ["Single"]),
    "flag": (["yes", ""], ["no", "N/A"]),
}


def write_table(path, chance, n_rows, is_new, mark):
    pools = [usual + further * is_new for usual, further in CELLS.values()]
    rows = [[chance.choice(pool).replace(".", mark) for pool in pools] for _ in range(n_rows)]
    with open(path, "w", newline="") as stream:
        labelled = [[*row, chance.choice("abc")] for row in rows]
        csv.writer(stream, delimiter=";").writerows([[*CELLS, "y"], *labelled])
    return rows


@pytest.mark.parametrize("reader", ["texts", "pandas"])
@pytest.mark.parametrize("seed", range(12))
def test_the_command_and_python_read_cells_alike(cli, seed, reader):
    chance, mark, exact = random.Random(seed), ".,"[seed % 2], seed % 3 == 0
    options = f"--decimal {mark} {'--exact-text' * exact}"
    write_table("train.csv", chance, 60, False, mark)
    X = write_table("new.csv", chance, chance.choice([3, 40]), True, mark)
    if reader == "pandas":  # under --exact-text, pandas must keep NA apart from a blank too
        read_csv = pytest.importorskip("pandas").read_csv
        X = read_csv("new.csv", sep=";", decimal=mark, keep_default_na=not exact)
    assert cli(f"fit train.csv -o m.json --categorical code {options}").status == 0
    _, out, err = cli(f"predict m.json new.csv --scores --json {options}")
    model = load("m.json")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        scores = [list(row) for row in model.class_scores(X)]
    assert scores == [list(json.loads(line)["score"].values()) for line in out.splitlines()]
    assert sum("not seen" in str(one.message) for one in caught) == err.count("not seen")


def test_dashes_below_the_header_of_labelled_rows_are_units(cli):
    Path("run.csv").write_text("qid,s,rel\n-,-,-\n1,2,0\n1,1,1\n")
    status, out, err = cli("rank evaluate run.csv --score s --measure mrr")
    assert status == 0 and "0.5000" in out and "line 2" in err


def test_explain_counts_a_first_row_of_dashes_as_predict_does(cli):
    Path("train.csv").write_text("a,b,y\n1,1,p\n2,1,p\n6,2,q\n7,2,q\n")
    Path("new.csv").write_text("a,b,y\n-,-,-\n1,1,p\n6,2,q\n")
    cli("fit train.csv -o m.json")
    assert cli("predict m.json new.csv --lines").out.split()[1].startswith("2,")
    assert json.loads(cli("explain m.json new.csv --row 1 --json").out)["line"] == 2

"""No row is dropped, no labels are merged and no column is shifted or lost on a guess."""

import random

import pytest

from refreduce import RefreduceError
from refreduce.data.code_file import read_code
from refreduce.data.dataset import read_dataset, read_test_set
from refreduce.data.options import ReadOptions
from refreduce.data.scores import read_scores

METALS = "x,y\n0,CO\n1,CO\n8,Co\n9,Co\n20,Fe\n21,Fe\n"
REGIONS = "x,region\n1,NA\n2,NA\n4,EU\n5,EU\n8,APAC\n9,APAC\n"
NAMES = "name,x,y\nann,1,a\nbob,2,a\ncy,4,b\ndee,8,b\n"


@pytest.fixture
def read(saved):
    return lambda text, **options: read_dataset(saved(text), ReadOptions(**options))


def test_two_common_spellings_need_an_option(read):
    both = r"'CO' \(2 rows, as on line 2\) and 'Co' \(2 rows, as on line 4\)"
    with pytest.raises(RefreduceError, match=f"{both}.*--exact-text.*--merge-spellings"):
        read(METALS)
    assert set(read(METALS, exact_text=True).labels) == {"CO", "Co", "Fe"}
    assert set(read(METALS, merge_spellings=True).labels) == {"CO", "Fe"}
    with pytest.raises(RefreduceError, match=f"column 'y' has both {both}"):
        read(METALS, label="x")
    assert read(METALS, label="x", merge_spellings=True).levels == {"y": ["CO", "Fe"]}


@pytest.mark.parametrize(
    ("usual", "other", "is_merged"),
    [
        (3, 1, True),
        (2, 1, False),
        (60, 3, True),
        (1000, 10, True),
        (1, 1, False),
        (20, 3, False),
        (999, 30, False),
    ],
)
def test_only_a_rare_spelling_is_merged(read, usual, other, is_merged):
    text = "x,y\n0.5,Fe\n" + "1,CO\n" * usual + "2,Co\n" * other
    if is_merged:
        data = read(text)
        assert set(data.labels) == {"CO", "Fe"} and "read 'Co' as 'CO'" in data.notices[0]
    else:
        with pytest.raises(RefreduceError, match="--merge-spellings"):
            read(text)


@pytest.mark.parametrize("rows", ["aa,Co\naa,Co\n", "up,CO\nup,CO\nUp,Fe\nUp,Fe\n"])
def test_a_test_file_s_common_spellings_need_an_option_too(read, saved, rows):
    train, path = read("c,y\nup,CO\nup,CO\naa,Fe\n"), saved(f"c,y\n{rows}", "test.csv")
    with pytest.raises(RefreduceError, match="--merge-spellings"):
        read_test_set(path, train)
    test = read_test_set(path, train, ReadOptions(merge_spellings=True))
    assert set(test.labels) <= {"CO", "Fe"} and {row[0] for row in test.rows} <= {"up", "aa"}


def test_query_ids_are_never_merged(saved):
    path = saved("qid,x,rel\nab,1,0\nab,2,1\nAB,3,0\nAb,4,1\n")
    data = read_dataset(path, ReadOptions(merge_spellings=True), ranking=True)
    assert data.queries == ["ab", "ab", "AB", "Ab"] and "kept apart" in data.notices[0]


@pytest.mark.parametrize("word", ["NA", "null", "nan", "?"])
def test_a_word_that_may_be_a_class_or_no_label_needs_an_option(read, saved, word):
    text = REGIONS.replace("NA", word)
    with pytest.raises(RefreduceError, match=r"line 2.*2 rows.*--exact-text.*--missing-label"):
        read(text)
    assert set(read(text, exact_text=True).labels) == {word, "EU", "APAC"}
    train = read(text, missing_label=[word])
    assert train.lines == [4, 5, 6, 7]
    with pytest.raises(RefreduceError, match="--missing-label"):
        read_test_set(saved(text, "test.csv"), train)


def test_a_blank_among_categories_is_a_category(read):
    data = read("x,flag,y\n1,,no\n1,yes,yes\n2,,no\n2,yes,yes\n")
    assert data.levels == {"flag": ["", "yes"]}
    assert read("x,flag,y\n1,,no\n1,1,yes\n2,,no\n2,1,yes\n").levels == {"flag": ["", "1"]}
    assert [row[0] for row in read(REGIONS, label="x").rows[::2]] == ["", "EU", "APAC"]


SHUFFLED = random.Random(0).sample(range(5000), 300)
GAPPED = [n for n in range(330) if n % 11]


def sorted_by_class(name, firsts):
    noise = random.Random(1)
    rows = (f"{first},{noise.random()},{'abc'[n // 100]}\n" for n, first in enumerate(firsts))
    return f"{name},noise,class\n" + "".join(rows)


@pytest.mark.parametrize(
    ("name", "firsts"),
    [
        ("", range(300)),
        ("record", range(1, 301)),
        ("specimen", range(1001, 1301)),
        ("specimen", range(300, 0, -1)),
        ("specimen", [f"{n}.0" for n in range(300)]),
        ("specimen", [f'"{n:,}"' for n in range(900, 1200)]),
        ("specimen", GAPPED),
        ("specimen", [n for n in range(450) if n % 3 != 1 or n % 2][:300]),
        ("specimen", ["" if n % 8 == 0 else n for n in range(300)]),
        ("specimen", random.Random(0).sample(range(1, 301), 300)),
        ("day", range(1, 301)),
        ("sample", sorted(SHUFFLED)),
        ("record", SHUFFLED),
        ("Sample No.", sorted(SHUFFLED)),
        ("", SHUFFLED),
        ("id", [*sorted(SHUFFLED)[1:], SHUFFLED[0]]),
    ],
)
def test_a_long_column_that_counts_the_rows_is_left_out(read, name, firsts):
    text = sorted_by_class(name, firsts)
    data = read(text)
    assert data.names == ["noise"] and "--keep" in data.notices[0]
    assert len(read(text, keep=["1"]).names) == 2


@pytest.mark.parametrize("text", [",x,y\n0,1,a\n4,2,b\n7,2,a\n", 'x,y\n"70",1,a\n"3",2,b\n'])
def test_the_row_names_of_a_short_filtered_table_are_left_out(read, text):
    assert read(text).names == ["x"]


def test_a_counter_is_left_out_of_a_file_with_no_header(read):
    assert read(sorted_by_class("", range(300)).partition("\n")[2]).names == ["column2"]


@pytest.mark.parametrize(
    ("name", "firsts"),
    [
        ("income", sorted(SHUFFLED)),
        ("hour", [n % 24 for n in range(300)]),
        ("dose", range(0, 3000, 10)),
        ("x", range(10)),
        ("", [0.12, 0.31, 5.27, 6.43]),
        ("year", range(1701, 2001)),
        ("price_index", SHUFFLED),
        ("number", SHUFFLED),
        ("", [n / 7 for n in SHUFFLED]),
        ("", [n % 5 * 2 for n in range(300)]),
    ],
)
def test_a_short_or_measured_column_is_a_feature(read, name, firsts):
    assert [row[0] for row in read(sorted_by_class(name, firsts)).rows] == list(firsts)


@pytest.mark.parametrize(
    ("name", "firsts"), [("specimen", range(10, 3010, 10)), ("", [14, 50, 118, 143])]
)
def test_a_column_that_may_count_or_measure_needs_an_option(read, name, firsts):
    text, column = sorted_by_class(name, firsts), name or "column1"
    with pytest.raises(RefreduceError, match=f"--ignore {column} or --keep {column}"):
        read(text)
    assert read(text, ignore=[column]).names == ["noise"]
    assert read(text, keep=[column]).names == [column, "noise"]


def test_a_test_file_may_respell_every_class(read, saved):
    train = read("x,y\n" + "1,<=50K\n2,>50K\n" * 3)
    test = read_test_set(saved("x,y\n" + "1,<=50K.\n2,>50K.\n" * 3, "test.csv"), train)
    assert test.labels == train.labels


def test_a_stray_quote_before_a_separator_swallows_no_rows(read):
    with pytest.raises(RefreduceError, match="line 2: a quote joins 3 lines"):
        read('n,x,y\n"big, red,1,a\ns,2,a\n12",3,b\ns,4,b\n')


@pytest.mark.parametrize("row", ["<5,<2,rare", "5 kg,2 m,rare"])
def test_a_first_row_of_spoilt_numbers_is_neither_names_nor_units(read, row):
    with pytest.raises(RefreduceError, match="line 2, column 'a'"):
        read(f"a,b,y\n{row}\n11,12,p\n12,3,q\n13,4,q\n")


def test_a_last_class_called_sum_is_not_dropped_on_a_coincidence(read):
    text = "y,x\nmean,1\nmax,2\nsum,3\n"
    with pytest.raises(RefreduceError, match="--odd-rows keep"):
        read(text, label="y")
    assert read(text, label="y", odd_rows="keep").labels == ["mean", "max", "sum"]


def test_the_header_that_pandas_gives_an_index_and_three_columns(read):
    data = read(",0,1,2\n0,5.1,1.5,0\n1,4.9,2.5,1\n")
    assert (data.rows, data.labels) == ([[5.1, 1.5], [4.9, 2.5]], [0, 1])


@pytest.mark.parametrize("fourth", ['"huge', 'huge 12"', '"'])
def test_a_stray_quote_swallows_no_rows(read, fourth):
    text = f'name,x,y\n"big,1,a\nsmall,2,a\nmid,3,b\n{fourth},4,b\nsmall,5,a\nmid,6,b\n'
    with pytest.raises(RefreduceError, match=r"line 2: a quote.*--quotes plain"):
        read(text)
    assert [row[1] for row in read(text, quotes="plain").rows] == [1, 2, 3, 4, 5, 6]
    assert [row[1] for row in read(text, quotes="csv").rows] == [4, 5, 6]


def test_line_breaks_in_quotes_and_inch_marks_are_ordinary(read):
    data = read('text,y\n"Hello, you\nthere" ,a\n12" pipe,b\n3" nail,a\n"say ""hi""\n\nnow",b\n')
    texts = ["Hello, you\nthere", '12" pipe', '3" nail', 'say "hi"\n\nnow']
    assert (data.rows, data.lines) == ([[text] for text in texts], [2, 4, 5, 6])


@pytest.mark.parametrize(
    ("ending", "n_rows"),
    [
        ("Total,15,\n", 4),
        ("Total,15,4\n,,\nSource: a survey,,\n", 4),
        ("Total,15,all\n# end\n", 4),
        ("Source: a survey,,\n", 4),
        ("sum,3,a\n", 5),
        ("sum,3,a\nsum,18,b\n", 6),
    ],
)
def test_totals_must_add_up(read, ending, n_rows):
    data = read(NAMES + ending)
    assert len(data.rows) == n_rows


@pytest.mark.parametrize("row", ["sum,15,a", "#eve,3,a", "# eve,3,a"])
def test_a_row_that_may_be_totals_or_a_comment_needs_an_option(read, row):
    text = f"{NAMES}{row}\n"
    with pytest.raises(RefreduceError, match=r"line 6.*--odd-rows skip or --odd-rows keep"):
        read(text)
    assert [len(read(text, odd_rows=choice).rows) for choice in ("skip", "keep")] == [4, 5]


def test_a_hash_is_a_comment_among_numbers_and_data_among_hashes(read):
    data = read("x,y\n1,a\n#two\n# 3,b\n4,b\n")
    assert data.rows == [[1], [4]] and "comment on line 3, 4" in data.notices[0]
    assert read("x;y\n1;a\n#NV;a\n4;b\n").rows == [[1], [None], [4]]
    with pytest.raises(RefreduceError, match=r"line 3.*--odd-rows"):
        read("x,y\n1,a\n#2,a\n4,b\n")
    assert len(read("colour,y\n#f00,a\n#0f0,b\n000,a\n").rows) == 3
    with pytest.raises(RefreduceError, match="#DIV/0!"):
        read("x,y\n1,a\n#DIV/0!,a\n4,b\n")


@pytest.mark.parametrize(
    "header", ["Size,Weight,Type\nlength,mass,kind", "length,mass,kind\ncm,kg,text"]
)
def test_of_two_header_rows_the_one_with_names_is_taken(read, header):
    assert read(f"{header}\n1,2,a\n3,4,b\n").names == ["length", "mass"]


@pytest.mark.parametrize(
    "text",
    [
        "5,3,1,rare\n" + "".join(f"{n % 7},{n % 5},{n % 3},{'ab'[n % 2]}\n" for n in range(20)),
        "green,yes\n" + "red,yes\nblue,no\n" * 10,
    ],
)
def test_a_first_row_that_may_be_names_or_data_needs_an_option(read, text):
    with pytest.raises(RefreduceError, match=r"line 1.*--header 1.*--header 0"):
        read(text)
    assert [len(read(text, header=line).rows) for line in (1, 0)] == [20, 21]


def test_a_short_header_is_not_shifted_over_measurements(read, saved):
    with pytest.raises(RefreduceError, match="line 2: 3 cells"):
        read("x,y\n7,5,a\n2,3,b\n")
    with pytest.raises(RefreduceError, match="line 2: 2 cells"):
        read_scores(saved("score\n1,5\n2,5\n"), None, ReadOptions(), [])


def test_a_test_file_with_no_header_has_its_label_last_only_if_the_training_file_does(read, saved):
    path = saved("1,8,9\n", "test.csv")
    assert read_test_set(path, read("a,b,y\n5,6,1\n7,8,9\n")).rows == [[1, 8]]
    text = "y,a,b\n1,5,6\n9,7,8\n"
    with pytest.raises(RefreduceError, match=r"no header.*--label"):
        read_test_set(path, read(text, label="y"), ReadOptions(label="y"))
    assert read_test_set(path, read(text, label="1"), ReadOptions(label="1")).rows == [[8, 9]]


@pytest.mark.parametrize("n_rows", [1100, 3100])
def test_one_message_lists_all_unusable_columns(read, n_rows):
    rows = (f"{n} kg,{n % 9 or 'tall'},name{n},{n % 2},{'ab'[n % 2]}\n" for n in range(n_rows))
    with pytest.raises(RefreduceError, match=r"3 columns.*'mass'.*'height'.*'name'"):
        read("mass,height,name,fine,y\n" + "".join(rows))


def test_a_hash_in_a_query_id_does_not_hide_the_features(saved):
    with pytest.raises(RefreduceError, match="line 2: a '#'"):
        read_dataset(saved("0 qid:c 1:1#doc 1:2\n1 qid:c# 1:2\n", "t.svm"), ranking=True)


def test_a_line_skipped_above_bare_scores_is_reported(saved):
    notices = []
    assert read_scores(saved("Run\n1,0.5\n2,0.7\n"), "2", ReadOptions(), notices) == [0.5, 0.7]
    assert "skipped line 1" in notices[0]


@pytest.mark.parametrize(
    "text",
    [
        "Code for 3 classes\n\n1,1,0\n-1,0,1\n0,-1,-1\n",
        "sep=;\n1;1;0\n-1;0;1\n0;-1;-1\n",
        "c1,c2,c3,\n1,1,0,\n-1,0,1,\n0,-1,-1,\n",
        "1,0;1,0;0,0\n-1,0;0,0;1,0\n0,0;-1,0;-1,0\n",
    ],
)
def test_a_code_as_a_spreadsheet_saves_it(saved, text):
    assert read_code(saved(text), "utf-8", []) == [[1, 1, 0], [-1, 0, 1], [0, -1, -1]]


def test_a_blank_in_a_code_does_not_shift_its_row(saved):
    with pytest.raises(RefreduceError, match="line 1: '' is not"):
        read_code(saved("1,1,\n-1,,1\n,-1,-1\n"), "utf-8", [])

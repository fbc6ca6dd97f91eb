"""A convention gives its library's result, or refuses."""

import json
from pathlib import Path

import pytest


@pytest.mark.parametrize("grade", ["-2", "", "NA"])
def test_an_unjudged_item_keeps_its_place_or_is_refused(cli, grade):
    Path("d.csv").write_text(f"qid,rel,s\nq,{grade},3\nq,1,2\nq,0,1\n")
    command = "rank evaluate d.csv --score s --measure map --json"
    assert json.loads(cli(f"{command} --convention trec_eval").out)["results"][0]["value"] == 0.5
    for other in ("", "--convention sklearn", "--convention lightgbm"):
        assert "d.csv, line 2: the relevance" in cli(f"{command} {other}").err

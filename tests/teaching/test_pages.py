"""The commands in the lessons print what the lessons show. Their Python runs as doctests."""

import re
import shlex
from pathlib import Path

import pytest

from refreduce.cli.main import main

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [DOCS / "explain.md", DOCS / "evaluate.md", *sorted(DOCS.glob("lessons/[0-9]*.md"))]
COMMANDS = {
    page.name: found
    for page in PAGES
    if (
        found := re.findall(
            r"^\$ refreduce (.*)\n((?:(?![$`]).*\n)*)", page.read_text("utf-8"), re.M
        )
    )
}


def test_the_readme_shows_what_its_first_command_prints(capsys):
    readme = (DOCS.parent / "README.md").read_text("utf-8")
    command, shown = re.search(
        r"\$ python -m refreduce (.*?)\n(.*?)\.\.\.\n", readme, re.S
    ).groups()
    assert main(command.split()) == 0
    assert "ECOC" in shown and capsys.readouterr().out.startswith(shown)


@pytest.mark.parametrize("page", COMMANDS)
def test_commands_print_what_the_page_shows(page, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command, shown in COMMANDS[page]:
        assert main(shlex.split(command)) == 0
        assert capsys.readouterr().out == shown

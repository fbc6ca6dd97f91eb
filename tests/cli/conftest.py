from typing import NamedTuple

import pytest

from refreduce.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder: cli("fit iris -o m.json"), or with a list of arguments."""
    monkeypatch.chdir(tmp_path)

    def run(command):
        status = main(command.split() if isinstance(command, str) else command)
        return Outcome(status, *capsys.readouterr())

    return run

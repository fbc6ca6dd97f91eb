import pytest


@pytest.fixture
def saved(tmp_path):
    """Save text exactly as given, and return its path."""

    def save(text, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return str(tmp_path / name)

    return save

"""Set up .venv with the test tools, then run the tests: python tests/run.py [pytest arguments]"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED_FROM = ENVIRONMENT / "installed-from.toml"


def main():
    project = (ROOT / "pyproject.toml").read_bytes()
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        INSTALLED_FROM.unlink(missing_ok=True)
    if not INSTALLED_FROM.exists() or INSTALLED_FROM.read_bytes() != project:
        install = ["pip", "install", "--quiet", "--disable-pip-version-check", "-e", ".[test]"]
        if subprocess.call([PYTHON, "-m", *install], cwd=ROOT):
            return f"Could not install the test tools into {ENVIRONMENT}; see pip's message above."
        INSTALLED_FROM.write_bytes(project)
    return subprocess.call([PYTHON, "-m", "pytest", *sys.argv[1:]], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())

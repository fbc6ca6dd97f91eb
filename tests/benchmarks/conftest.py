collect_ignore_glob = ["*.py"]  # scripts, not tests: python -m tests.benchmarks DATA_FOLDER

collect_ignore = ["__main__.py", "classifiers.py", "rankings.py"]  # python -m tests.peers FOLDER

collect_ignore = ["binary32_port.py"]  # a program that needs NumPy, not a test

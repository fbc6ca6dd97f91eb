collect_ignore_glob = ["*.py"]  # pytest would import each adapter, and so need every peer

"""Reading tables and SVMlight files, preparing their features, and writing files safely."""

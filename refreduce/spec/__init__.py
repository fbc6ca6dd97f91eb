"""The normative functions, one module per section of SPEC.md."""

"""Whole-model evaluation, and the HTML report."""

"""Classifiers, rankers, their traces and their files."""

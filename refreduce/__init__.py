"""The executable specification of multiclass reductions and score orderings."""

__version__ = "0.1.0"

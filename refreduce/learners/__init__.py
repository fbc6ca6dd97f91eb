"""The normative binary learners, and the solvers that find their optimum."""

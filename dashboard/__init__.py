"""The dashboard and the command line: everything that presents the results of `core`."""

import os

lazy from dashboard.notebook import figure  # so that a command does not wait for Plotly

__all__ = ["figure"]

# Set before NumPy loads. The matrices here are small, and on busy cores OpenBLAS's threads only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

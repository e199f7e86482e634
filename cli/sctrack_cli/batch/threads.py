"""BLAS, OpenMP, OpenCV and polars each take every core unless they are told otherwise before they are imported."""

import os

VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
    "POLARS_MAX_THREADS",
)


def limit_threads(count: int) -> None:
    """A limit that the user has set stays."""
    for variable in VARIABLES:
        os.environ.setdefault(variable, str(count))


def usable_cores() -> int:
    """On a cluster's node, only those that the job was given."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

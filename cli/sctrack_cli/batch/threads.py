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


def use_one_thread() -> None:
    """However many jobs there are, as BLAS rounds differently with more. A limit that the user has set stays."""
    for variable in VARIABLES:
        os.environ.setdefault(variable, "1")

import math

import polars as pl
import pytest

from graphstore.frame import data_frame


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([], pl.Null),
        ([None, 1], pl.Int64),
        ([1, 2.5], pl.Float64),
        ([[], [1]], pl.List(pl.Int64)),
        ([1, "a"], pl.Object),
        ([1, True], pl.Object),
        ([[1, "a"], None], pl.Object),
        ([{"a": 1}, [2]], pl.Object),
    ],
)
def test_no_value_is_changed_to_fit_its_column(values, dtype):
    frame = data_frame(["count(*)"], [[value] for value in values])
    assert frame.schema == {"count(*)": dtype}
    assert frame["count(*)"].to_list() == values


def test_nodes_keep_the_properties_that_only_some_have():
    frame = data_frame(["d"], [[{"id": 1}]] * 200 + [[{"id": 2, "reason": "false"}]])
    assert frame.unnest("d").row(-1) == (2, "false")


def test_a_column_with_nan_is_still_numbers():
    assert data_frame(["x"], [[math.nan], [1.5]]).schema == {"x": pl.Float64}

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlp.data.splitting import split_rows
from mlp.errors import LabError


def test_each_class_is_shared_out_in_proportion_the_same_way_every_time():
    labels = np.repeat([0, 1, 2], [600, 100, 2])
    parts = split_rows(labels, np.arange(702), "abc")
    counts = [np.bincount(labels[rows], minlength=3).tolist() for rows in parts]
    assert counts == [[420, 70, 2], [90, 15, 0], [90, 15, 0]]
    assert all(map(np.array_equal, parts, split_rows(labels, np.arange(702), "abc")))


@settings(max_examples=40)
@given(st.lists(st.integers(1, 30), min_size=10, max_size=40))
def test_identical_rows_stay_together_and_no_part_is_empty(sizes):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    parts = split_rows(groups % 2, groups, "ab")
    assert sorted(np.concatenate(parts)) == list(range(len(groups)))
    assert sum(len(set(groups[rows])) for rows in parts) == len(sizes)
    assert all(set(groups[rows] % 2) == {0, 1} for rows in parts)


def test_a_class_that_is_outnumbered_in_every_group_is_still_shared_out():
    labels = (np.arange(2000) % 100 == 0).astype(int)
    parts = split_rows(labels, np.arange(2000) // 100, "ab")
    assert [labels[rows].sum() for rows in parts] == [14, 3, 3]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([0] * 20, "only one class"),
        ([0, 1] * 4, "too few examples: 8"),
        ([0] * 20 + [1], "3 or more in each of two classes"),
        (range(101), "limit is 100"),
    ],
)
def test_refusals_name_the_cause(labels, cause):
    with pytest.raises(LabError, match=cause):
        split_rows(np.array(labels), np.arange(len(labels)), list(map(str, set(labels))))

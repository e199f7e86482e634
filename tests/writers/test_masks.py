import numpy as np
import pytest
import tifffile
from ctc_metrics.scripts.evaluate import evaluate_sequence
from ctc_metrics.scripts.validate import validate_sequence
from hypothesis import given, settings

from sctrack import DataError, export
from sctrack.detections import Detections
from sctrack.readers import read
from tests.writers.samples import family, family_masks, forests, links_of, tracked


def read_ctc(folder):
    masks = np.stack([tifffile.imread(path) for path in sorted(folder.glob("mask*.tif"))])
    return masks, np.loadtxt(folder / "res_track.txt", int, ndmin=2).tolist()


def family_by_track():
    masks = np.array([0, 1, 4, 5, 6, 2, 3, 0], np.uint16)[family_masks()]
    masks[2][(masks[1] == 2) & (masks[2] == 0)] = 2  # the filled gap takes only free pixels
    return masks


def test_masks_are_the_input_pixels_labelled_by_track(tmp_path):
    export(family(minutes_per_frame=5, microns_per_pixel=0.65), "masks", tmp_path / "a.tif")
    assert np.array_equal(tifffile.imread(tmp_path / "a.tif"), family_by_track())
    movie = read(tmp_path / "a.tif")
    assert (movie.frames, movie.minutes_per_frame, movie.microns_per_pixel) == (8, 5, 0.65)


def test_ctc_scores_perfectly_against_the_same_lineage_written_by_hand(tmp_path):
    expected = family_by_track()
    expected[5:][expected[5:] == 4] = 7  # the open gap ends track 4
    lines = [[1, 0, 2, 0], [2, 0, 4, 0], [3, 2, 2, 0], [4, 3, 3, 1], [5, 3, 6, 1], [6, 3, 6, 1], [7, 5, 6, 4]]
    truth = tmp_path / "truth" / "TRA"
    truth.mkdir(parents=True)
    np.savetxt(truth / "man_track.txt", lines, fmt="%d")
    for frame, mask in enumerate(expected):
        tifffile.imwrite(truth / f"man_track{frame:03}.tif", mask)

    export(family(), "ctc", tmp_path / "result")
    masks, written = read_ctc(tmp_path / "result")
    assert masks.dtype == np.uint16 and np.array_equal(masks, expected) and written == lines
    scores = evaluate_sequence(str(tmp_path / "result"), str(truth.parent), ["Valid", "TRA", "LNK"], threads=1)
    assert (scores["Valid"], scores["TRA"], scores["LNK"]) == (1, 1, 1)


def test_a_filled_gap_with_no_free_pixel_splits_the_track(tmp_path):
    masks = np.zeros((3, 6, 9), np.uint16)
    masks[[0, 2], 2:4, 2:4], masks[1, 1:5, 1:5] = 1, 2
    experiment = tracked(masks)
    graph = experiment.result
    filled = graph.derive(Detections.from_mask(1, masks[0]), "filled", [(0, 2)])[0]
    graph.link([0, filled], [filled, 2], "gap")
    export(experiment, "ctc", tmp_path)
    written, lines = read_ctc(tmp_path)
    assert np.array_equal(written[1], masks[1])
    assert lines == [[1, 0, 0, 0], [2, 1, 1, 0], [3, 2, 2, 1]]


@settings(max_examples=25)
@given(forests())
def test_ctc_is_valid_and_has_the_same_links(tmp_path_factory, experiment):
    folder = tmp_path_factory.mktemp("ctc")
    export(experiment, "ctc", folder)
    assert validate_sequence(str(folder), threads=1)["Valid"]
    masks, lines = read_ctc(folder)
    found, ids = experiment.movie.detections, {}
    for detection, x, y in zip(*found.outlines.pixels(), strict=True):
        frame = found.frame[detection]
        assert ids.setdefault((masks[frame, y, x], frame), detection) == detection
    ends = {label: last for label, _, last, _ in lines}
    links = {(ids[label, t], ids[label, t + 1]) for label, first, last, _ in lines for t in range(first, last)}
    links |= {(ids[parent, ends[parent]], ids[label, first]) for label, first, _, parent in lines if parent}
    assert links == links_of(experiment)


def test_ctc_names_have_four_digits_from_a_thousand_frames(tmp_path):
    export(tracked(np.ones((1000, 1, 2), np.uint16)), "ctc", tmp_path)
    assert (tmp_path / "mask0000.tif").exists() and (tmp_path / "mask0999.tif").exists()


def test_too_many_tracks_for_16_bits_never_wrap_around(tmp_path):
    masks = np.arange(1, 65_537).reshape(1, 256, 256)
    with pytest.raises(DataError, match="65,535"):
        export(tracked(masks), "ctc", tmp_path / "ctc")
    assert not list(tmp_path.iterdir())
    export(tracked(masks), "masks", tmp_path / "a.tif")
    assert np.array_equal(tifffile.imread(tmp_path / "a.tif"), masks[0])


def test_a_gap_that_needs_one_label_too_many_is_refused(tmp_path):
    masks = np.zeros((3, 256, 256), np.uint16)
    masks[0], masks[2, 0, 1] = np.arange(65_536).reshape(256, 256), 1
    with pytest.raises(DataError, match="65,535"):
        export(tracked(masks, [(0, 65_535)]), "ctc", tmp_path / "ctc")
    assert not list(tmp_path.iterdir())

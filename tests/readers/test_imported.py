"""Lineages that were tracked elsewhere keep their links."""

import numpy as np
import pytest
from geff import GeffMetadata
from geff.core_io import write_arrays
from geff_spec import Axis

import sctrack
from sctrack import DataError
from sctrack.readers import read
from tests.readers.samples import clean, links, save, save_frames, text

CTC_LINES = "1 0 1 0\n2 0 1 0\n3 2 4 2\n4 2 4 2\n5 3 4 1\n"


def ctc(folder, lines=CTC_LINES, listing="res_track.txt", masks="mask{:03}.tif"):
    """A division, and a cell that goes on under a new label after a gap."""
    frames = clean(5)
    frames[2], frames[3:] = np.array([0, 0, 3, 4])[frames[2]], np.array([0, 5, 3, 4])[frames[3:]]
    return text(save_frames(folder, frames, masks) / listing, lines)


def test_ctc_results_and_ground_truth(tmp_path):
    result = ctc(tmp_path / "01_RES")
    truth = ctc(tmp_path / "01_GT/TRA", CTC_LINES.replace("\n", "\r\n"), "man_track.txt", "man_track{:03}.tif")
    for path in (result, result.parent, truth.parent, truth.parent.parent):
        tracks = sctrack.ingest(path, "a").tables.tracks().select("first_frame", "last_frame", "parent")
        assert tracks.rows() == [(0, 4, None), (0, 1, None), (2, 4, 2), (2, 4, 2)]


def test_imported_links_come_back_after_another_method(tmp_path):
    imported = sctrack.ingest(ctc(tmp_path, CTC_LINES.replace("4 2\n", "4 0\n")), "a")
    assert imported.counts()["divisions"] == 0
    assert imported.tracked().counts()["divisions"] == 1
    assert np.array_equal(imported.tracked().tracked("imported").graph.parent, imported.graph.parent)


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("5 3 4 1\n", "", "track 5 is in the masks but not in this list"),
        ("5 3 4 1", "5 3 4 1\n6 0 1 0", "track 6 is in this list but in no mask"),
        ("5 3 4 1", "5 3 9 1", "track 5 is not in the masks from its first frame to its last"),
        ("5 3 4 1", "5 3 4 3", "track 5 starts before its parent has ended"),
        ("5 3 4 1", "5 3 4 8", "a link names 8"),
        ("5 3 4 1", "5 3 4", "line 5"),
    ],
)
def test_a_ctc_list_that_does_not_fit_its_masks(tmp_path, old, new, cause):
    with pytest.raises(DataError, match=cause):
        read(ctc(tmp_path, CTC_LINES.replace(old, new)))


# Two cells merge in frame 1; the merged one divides, and one daughter is seen only after a gap.
CELLS = {10: (0, 4, 6), 11: (0, 20, 6), 12: (1, 12, 6), 13: (2, 8, 8), 14: (3, 30, 8)}
EDGES = [(10, 12), (11, 12), (13, 12), (12, 14)]
LINKS = {(CELLS[12], CELLS[13]), (CELLS[12], CELLS[14])}


def trackmate(path, edges=EDGES, z=0):
    spots = "".join(
        f'<SpotsInFrame frame="{t}"><Spot ID="{id}" name="a" FRAME="{t}" POSITION_X="{x / 2}" POSITION_Y="{y / 2}" '
        f'POSITION_Z="{z * t}" RADIUS="1" VISIBILITY="{int(id != 99)}" ROI_N_POINTS="4">-1 -.5 1 -.5 1 .5 -1 .5</Spot>'
        "</SpotsInFrame>"
        for id, (t, x, y) in (CELLS | {97: (0, 1, 1), 98: (1, 1, 1), 99: (1, 9, 9)}).items()
    )
    tracks = "".join(
        f'<Track TRACK_ID="{track}">'
        + "".join(f'<Edge SPOT_SOURCE_ID="{a}" SPOT_TARGET_ID="{b}"/>' for a, b in own)
        + "</Track>"
        for track, own in enumerate([edges, [(97, 98)]])
    )
    return text(
        path,
        f'<TrackMate version="7"><Model spatialunits="µm" timeunits="sec"><AllSpots>{spots}</AllSpots>'
        f'<AllTracks>{tracks}</AllTracks><FilteredTracks><TrackID TRACK_ID="0"/></FilteredTracks></Model><Settings>'
        '<ImageData width="60" height="40" nframes="6" pixelwidth="0.5" pixelheight="0.5" timeinterval="120"/>'
        "</Settings></TrackMate>",
    )


def test_trackmate(tmp_path, caplog):
    movie = read(trackmate(tmp_path / "a.xml"))
    assert links(movie) == LINKS
    assert (movie.frames, movie.width, movie.height) == (6, 60, 40)
    assert (movie.microns_per_pixel, movie.minutes_per_frame) == (0.5, 2)
    assert movie.detections.area.tolist() == [8] * 5
    assert movie.detections.outlines[0].bounds == (2, 5, 6, 7)
    assert "merge in 1 place" in caplog.text and "left out: 3" in caplog.text


@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda path: trackmate(path, [(10, 11)]), "two cells of one frame"),
        (lambda path: trackmate(path, [(10, 55)]), "a link names 55"),
        (lambda path: trackmate(path, z=1), "3D movie"),
        (lambda path: text(path, "<Tracks><particle/></Tracks>"), "not a TrackMate session"),
        (lambda path: text(path, trackmate(path).read_text()[:500]), "cut short"),
    ],
)
def test_bad_trackmate(tmp_path, make, cause):
    with pytest.raises(DataError, match=cause):
        read(make(tmp_path / "a.xml"))


def test_images_of_another_pixel_size_are_refused(tmp_path):
    image = save(tmp_path / "i.ome.tif", clean(6), metadata={"axes": "TYX", "PhysicalSizeX": 0.25})
    with pytest.raises(DataError, match=r"0\.25 microns here, but 0\.5"):
        read(trackmate(tmp_path / "a.xml"), image=image)


def geff(path, time, seconds):
    t, x, y = np.array(list(CELLS.values()), float).T
    columns = {"time": t * seconds, "row": y, "column": x, "r": np.full(5, 2.0)}
    space = [Axis(name=n, type="space", unit="pixel", scale=0.5, scaled_unit="micrometer") for n in ("row", "column")]
    axes = [Axis(name="time", type="time", **time), *space]
    metadata = GeffMetadata(directed=False, axes=axes, sphere="r", node_props_metadata={}, edge_props_metadata={})
    properties = {name: {"values": values, "missing": None} for name, values in columns.items()}
    write_arrays(path, np.array(list(CELLS), np.uint64), properties, np.array(EDGES, np.uint64), {}, metadata)


@pytest.mark.parametrize(
    "time, seconds", [({"unit": "frame", "scale": 2, "scaled_unit": "minute"}, 1), ({"unit": "second"}, 120)]
)
def test_geff(tmp_path, caplog, time, seconds):
    geff(tmp_path / "a.zarr/tracks.geff", time, seconds)
    movie = read(tmp_path / "a.zarr")
    assert links(movie) == LINKS
    assert (movie.microns_per_pixel, movie.minutes_per_frame) == (0.5, 2)
    assert movie.detections.area == pytest.approx(4 * np.pi)
    assert "merge in 1 place" in caplog.text

"""A store of each released format, kept as it was written, must open whole."""

import shutil
from pathlib import Path

from graphstore import open_store
from sctrack.info import Info


def test_format_1(tmp_path):
    with open_store(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "store")) as store:
        experiment = store.load("well ä")
        assert experiment.info == Info("well ä", "control", {"dose": "10"}, 10, 0.5)
        assert experiment.counts() == store.entry("well ä").counts
        assert experiment.graph.detections.outlines.moments()[0].sum() == 16_728
        assert [picture[:2] for picture in experiment.movie.previews] == [b"\xff\xd8"] * 9
        assert experiment.graph.classes[0] == "M"
        assert store.rows("MATCH (t:Track {fate: 'died'}) RETURN t.track")[1] == [[1]]

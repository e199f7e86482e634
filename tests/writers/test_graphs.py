from xml.etree import ElementTree

import geff
import networkx as nx
import newick
import numpy as np
import pytest
import shapely
from geff.validate.data import ValidationConfig
from hypothesis import given, settings
from pycellin.io.trackmate.loader import load_TrackMate_XML

from sctrack import export
from tests.writers.samples import CLASSES, MEASURED, NAME, at, family, forests, links_of, tracked


def read_geff(path):
    checks = ValidationConfig(graph=True, lineage=True, tracklet=True)
    return geff.read(path, data_validation=checks, backend="networkx")


def read_trackmate(path):
    """Without the spots that are in no track: asked for those, pycellin 0.5 gives them the ids of real tracks."""
    model = load_TrackMate_XML(path)
    return nx.compose_all([nx.DiGraph(lineage) for lineage in model.get_cell_lineages()]), model


READERS = {
    "geff": lambda path: read_geff(path)[0],
    "trackmate": lambda path: read_trackmate(path)[0],
    "graphml": lambda path: nx.read_graphml(path, node_type=int),
}


@pytest.mark.parametrize("format", READERS)
@settings(max_examples=5)
@given(forests().filter(links_of))
def test_the_other_side_reads_the_same_links(tmp_path_factory, format, experiment):
    path = tmp_path_factory.mktemp(format) / "out"
    export(experiment, format, path)
    graph = READERS[format](path)
    assert set(graph.edges) == links_of(experiment)
    assert format == "trackmate" or set(graph) == set(experiment.graph.network)


def test_geff_has_axes_classes_and_measurements(tmp_path):
    experiment = family(minutes_per_frame=5, microns_per_pixel=0.65)
    export(experiment, "geff", tmp_path / "a.geff")
    graph, metadata = read_geff(tmp_path / "a.geff")
    assert set(graph.edges) == links_of(experiment)
    assert [(axis.name, axis.unit, axis.scale, axis.scaled_unit) for axis in metadata.axes] == [
        ("t", "frame", 5, "minute"),
        ("y", "pixel", 0.65, "micrometer"),
        ("x", "pixel", 0.65, "micrometer"),
    ]
    assert metadata.track_node_props == {"tracklet": "track", "lineage": "lineage"}
    node = graph.nodes[at(experiment.graph, 1, 1)]
    assert (node["t"], node["y"], node["x"], node["class"], node["_GFP_mean__a_u__"]) == (1, 6.5, 8.5, CLASSES[1], 1)
    assert "class" not in graph.nodes[at(experiment.graph, 3, 2)]


def test_trackmate_is_calibrated_and_has_outlines(tmp_path, caplog):
    experiment = family(minutes_per_frame=5, microns_per_pixel=0.5)
    export(experiment, "trackmate", tmp_path / "a.xml")
    graph, model = read_trackmate(tmp_path / "a.xml")
    assert "not found in the properties metadata" not in caplog.text
    assert set(graph.edges) == links_of(experiment)
    assert len(ElementTree.parse(tmp_path / "a.xml").findall("Model/AllSpots/SpotsInFrame/Spot")) == 20
    assert (model.get_space_unit(), model.get_time_unit(), model.get_time_step()) == ("micron", "min", 5)
    spot = graph.nodes[at(experiment.graph, 2, 1)]
    assert (spot["cell_x"], spot["cell_y"], spot["POSITION_T"], spot["FRAME"]) == (4.75, 3.25, 10, 2)
    assert sorted(CLASSES)[spot["CLASS"]] == CLASSES[2]
    assert shapely.Polygon(spot["ROI_coords"]).equals(shapely.box(-1.5, -1.5, 1.5, 1.5))


def test_graphml_keeps_text_as_text(tmp_path):
    experiment = family()
    export(experiment, "graphml", tmp_path / "a.graphml")
    graph = nx.read_graphml(tmp_path / "a.graphml", node_type=int)
    assert graph.is_directed() and graph.graph["name"] == NAME and set(graph.edges) == links_of(experiment)
    first, second = at(experiment.graph, 0, 1), at(experiment.graph, 1, 1)
    assert {"class": CLASSES[1], MEASURED: 1.0, "filled": False, "frame": 1}.items() <= graph.nodes[second].items()
    assert graph.edges[first, second] == {"rule": "overlap", "confidence": 0.75}


def test_characters_that_xml_cannot_hold_are_replaced(tmp_path):
    experiment = family()
    experiment.graph.classes[0] = "a\x01b"
    export(experiment, "graphml", tmp_path / "a.graphml")
    assert nx.read_graphml(tmp_path / "a.graphml").nodes["0"]["class"] == "a\ufffdb"


def test_newick_branches_are_durations(tmp_path):
    export(family(minutes_per_frame=2.5), "newick", tmp_path / "a.nwk")
    assert (tmp_path / "a.nwk").read_text().split() == [
        "(track4:10,track5:10,track6:10)track1:7.5;",
        "track2:12.5;",
        "track3:2.5;",
    ]


@settings(max_examples=25)
@given(forests())
def test_a_newick_parser_finds_the_same_mothers(tmp_path_factory, experiment):
    path = tmp_path_factory.mktemp("newick") / "a.nwk"
    export(experiment, "newick", path)
    nodes = [node for tree in newick.read(path) for node in tree.walk()]
    mothers = {node.name: node.ancestor.name if node.ancestor else "track0" for node in nodes}
    assert mothers == {f"track{t}": f"track{mother}" for t, mother in enumerate(experiment.graph.tracks.parent, 1)}


@pytest.mark.parametrize("out", ["newick.nwk", "tree.png"])
def test_a_lineage_deeper_than_the_recursion_limit_is_written(tmp_path, out):
    masks = np.tile(np.array([[[1, 2]]]), (1100, 1, 1))
    links = [(2 * (child // 2 - 1), child) for child in range(2, 2200)]
    export(tracked(masks, links), out.split(".")[0], tmp_path / out)
    assert (tmp_path / out).stat().st_size > 10_000

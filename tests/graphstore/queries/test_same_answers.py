"""The same Cypher gives the same answer in a folder as on Neo4j."""

import re
from pathlib import Path

import pytest

from graphstore.schema import NODES, RELATIONSHIPS
from sctrack.errors import DataError

DOCS = Path(__file__).parents[3] / "docs"
COOKBOOK = dict(re.findall(r"### ([^\n]+)\n[^#]*?```cypher\n(.*?)```", (DOCS / "cypher.md").read_text("utf-8"), re.S))
PARAMETERS = {"experiment": "control-1", "track": 3, "floats": [0.1, 0.2], "map": {"a": [0.1], "b": "'"}, "p": 0.1}
ONE = "MATCH (t:Track {experiment: $experiment, track: 3})"
TRACKS = "MATCH (t:Track {experiment: $experiment})"

# The engine alone gets each of these wrong.
REWRITTEN = [
    f"{ONE} RETURN t, count(*)",
    f"{ONE} RETURN collect(t)",
    f"{ONE}-[:HAS_DETECTION]->()-[r:NEXT]->(d) RETURN r, d, count(*) ORDER BY d.id",
    f"{ONE} WITH t, 1 AS b, 2 AS a RETURN *",
    f'{ONE} RETURN t.track+1, count( * ), t.`fate`, "x", t {{.fate}}',
    f"{ONE} RETURN t.track + ':' + t.fate, count(*) + ' cells'",
    f"{ONE} RETURN sum(t.nothing), stDev(t.track), stDev(t.nothing)",
    f"{TRACKS} RETURN t.fate, sum(t.minutes) ORDER BY sum(t.minutes) DESC, t.fate SKIP 1 LIMIT 2",
    f"{TRACKS} WITH t.fate AS f, sum(t.minutes) AS s ORDER BY sum(t.minutes) DESC LIMIT 1 RETURN f, s",
    f"{TRACKS} RETURN percentileCont(t.minutes, $p), round(100.0 * sum(t.minutes) / count(*), 1)",
    "RETURN round(-2.5), round(7) / 2, floor(7) / 2, ceil(7) / 2, sign(-2.0), toInteger('3.7'), isEmpty([])",
    "RETURN round(1.005, 2), round(2.675, 2), round(-0.125, 2), round(-2.5, 0), round(null, 1)",
    "RETURN $floats, size($floats), 0.1 IN $floats, $floats[0], $map, $map.a",
    "RETURN 0.0 / 0.0, [1.0 / 0], {_id: 1, nodes: [], edges: []}",
    "MATCH p = (:Track {experiment: $experiment, generation: 0})-[:PARENT_OF*2]->(t) RETURN p ORDER BY t.track",
]

# Each could lose rows or properties if the index left out too much.
PARTLY_INDEXED = [
    "MATCH (n) RETURN count(n)",
    "MATCH ()-->(n) RETURN count(n)",
    "MATCH ()-[r]->() RETURN type(r) AS kind, count(*) ORDER BY kind",
    "MATCH (n {frame: 3}) RETURN count(n)",
    "MATCH (a)-[:PARENT_OF*0..1]->(b) RETURN count(b.frame)",
    f"{ONE}, (n) RETURN count(n.frame)",
    f"{ONE}, (n {{frame: 3}}) RETURN count(n)",
    f"{ONE}-->(n) RETURN count(n)",
    f"{ONE}, (u:Track) RETURN count(u)",
    f"{ONE} MATCH (u:Track {{track: t.track}}) RETURN count(u)",
    f"{ONE} WITH count(t) AS n MATCH (t)-[:PARENT_OF]->() RETURN n, count(t)",
    f"{ONE} WITH t.track AS n MATCH (t:Track) RETURN n, count(t)",
    f"{ONE} RETURN count(t) AS n UNION ALL MATCH (t:Track) RETURN count(t) AS n",
    f"{ONE} CALL {{ MATCH (u:Track) RETURN count(u) AS n }} RETURN n",
    f"{ONE} RETURN COUNT {{ (:Experiment) }}, size([(e:Experiment)-[:HAS_TRACK]->() | e.name])",
    f"{ONE} WHERE EXISTS {{ (t)-[:HAS_PHASE]->(p) }} MATCH (p:Phase) RETURN count(p)",
    f"{ONE}, (u:Track {{experiment: 'drug-1'}}) RETURN count(u)",
    "MATCH (t:Track {experiment: 'drug' + '-1'}) RETURN count(t)",
    f"{ONE}-[:HAS_DETECTION]->(d) RETURN d ORDER BY d.frame",
    f"{ONE}-[:HAS_DETECTION]->(d) RETURN * ORDER BY d.frame",
    f"{ONE}-[:HAS_DETECTION]->(d) WITH d AS cell RETURN cell ORDER BY cell.frame",
    f"{ONE}-[:HAS_DETECTION]->(d) RETURN d {{.*}}, d['ar' + 'ea'] ORDER BY d.frame",
    f"{ONE}-[:HAS_DETECTION]->(d {{origin: 'input'}}) RETURN sum(d.area)",
    f"{ONE}-[:HAS_DETECTION]->()-[r:NEXT]->() RETURN sum(r.confidence)",
    "MATCH p = (:Detection {experiment: $experiment, id: 0})-[:NEXT]->() RETURN p",
]

REFUSED = [
    (f"{TRACKS} RETURN percentileDisc(t.track, 0.9)", "use percentileCont"),
    (f"{TRACKS} RETURN percentileCont(t.track, 1 - 0.1)", "plain number"),
    ("MATCH (e:Experiment) WHERE e.dose = 0 RETURN e.name", "dose is text"),
    ("MATCH (e:Experiment) WHERE 2 < e.dose RETURN e.name", "dose is text"),
    ("MATCH (e:Experiment {dose: $track}) RETURN e.name", "dose is text"),
    ("MATCH (t:Track) WHERE t.track IN ['1'] RETURN t", "track is a number"),
    ("MATCH (t:Track {minutes: null}) RETURN t", "IS NULL"),
    ("MATCH ()-[:parent_of]->(t) RETURN t", "write PARENT_OF"),
    ("RETURN [1, 2, 3][-2..]", "size"),
    ("RETURN 2 ^ 3 ^ 2", "brackets"),
    (f"{ONE} RETURN coalesce(t, t)", "choose a property"),
    (f"{ONE} WITH collect(t) AS all_tracks RETURN [x IN all_tracks WHERE x.complete]", "filtered"),
    (ONE, "end with RETURN"),
    ("RETURN $unknown", r"parameter \$unknown"),
]


def comparable(value):
    """Floats to ten digits, as sums are made in another order; and 1 is not 1.0 or true."""
    if isinstance(value, list | tuple):
        return [comparable(item) for item in value]
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items()}
    return type(value), f"{value:.10g}" if isinstance(value, float) else value


@pytest.mark.parametrize("cypher", [*map(COOKBOOK.get, COOKBOOK), *REWRITTEN, *PARTLY_INDEXED], ids=lambda q: q[-60:])
def test_both_stores_agree(folder_screen, neo4j_screen, cypher):
    expected = neo4j_screen.rows(cypher, PARAMETERS)
    assert expected[1], "a query with no rows would show nothing"
    assert comparable(folder_screen.rows(cypher, PARAMETERS)) == comparable(expected)


def test_every_query_of_the_cookbook_was_found():
    assert len(COOKBOOK) == (DOCS / "cypher.md").read_text("utf-8").count("```cypher")


@pytest.mark.parametrize(("cypher", "advice"), REFUSED)
def test_a_folder_refuses_what_it_would_answer_differently(folder_screen, cypher, advice):
    with pytest.raises(DataError, match=advice):
        folder_screen.rows(cypher, PARAMETERS)


def test_the_schema_page_has_the_whole_schema(screened):
    page = (DOCS / "schema.md").read_text("utf-8")
    for label, properties in NODES.items():
        section = page.split(f"## {label}\n")[1].split("\n## ")[0]
        assert all(f"`{name}`" in section for name in properties)
        found = {key for (node,) in screened.rows(f"MATCH (n:{label}) RETURN n")[1] for key in node}
        assert found - {"dose", "plate", "mean_1"} <= set(properties) <= found | {"method"}
    for kind, (source, target, _) in RELATIONSHIPS.items():
        assert f"(:{source})-[:{kind}]->(:{target})" in page

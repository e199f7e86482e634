"""What is particular to a server: other people's nodes, batches, connections and passwords."""

import itertools
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import neo4j
import pytest

from graphstore import open_store
from graphstore.neo4j import chunks, mirror, progress, query
from sctrack import DataError
from tests.graphstore.samples import (
    WHOLE_GRAPH,
    colony,
    command,
    contents,
    corrected,
    expected_graph,
    graph_in,
    graph_of,
    relabelled,
    retracked,
    stored,
)
from tests.neo4j_server import free_port


@pytest.fixture
def location(neo4j_server):
    return neo4j_server.uri


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(mirror, "NODES_AT_ONCE", 9)
    monkeypatch.setattr(mirror, "MARKS_AT_ONCE", 15)
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 1000)
    monkeypatch.setattr(chunks, "CHUNKS_AT_ONCE", 8)


def raw_graph(server):
    """What Neo4j's own tools show."""
    return graph_of(server.run(WHOLE_GRAPH))


def internal_nodes(server):
    return server.run("MATCH (n:_Sctrack) RETURN count(n)")[0][0]


def cut_off(patch, writes):
    """Lose the connection for good, after so many transactions that changed a node."""
    run, commit, left = neo4j.Transaction.run, neo4j.Transaction.commit, [writes]

    def watched_run(transaction, cypher, *arguments, **parameters):
        transaction.writes = getattr(transaction, "writes", False) or any(
            w in cypher for w in ("CREATE", "DELETE", "SET")
        )
        return run(transaction, cypher, *arguments, **parameters)

    def failing_commit(transaction):
        left[0] -= transaction.writes
        if left[0] < 0:
            raise neo4j.exceptions.ServiceUnavailable("cut off")
        commit(transaction)

    patch.setattr(neo4j.Transaction, "run", watched_run)
    patch.setattr(neo4j.Transaction, "commit", failing_commit)
    return left


@pytest.mark.parametrize(
    "change",
    [lambda _: colony(seed=1, cells=3, frames=3), lambda old: relabelled(retracked(old, 1), name="b")],
    ids=["new input", "new tracks and name"],
)
def test_a_writer_cut_off_at_each_step_leaves_the_old_or_the_new(neo4j_server, store, small_batches, change):
    old = colony(cells=3, frames=4)
    versions, outcomes = [old, change(old)], []
    store.save(old)
    at_rest = internal_nodes(neo4j_server)
    for writes in itertools.count():
        with pytest.MonkeyPatch.context() as patch:
            left = cut_off(patch, writes)
            with suppress(DataError), open_store(store.location) as doomed:
                doomed.update("a", change)
        [name] = store.entries()
        outcomes.append([contents(version) for version in versions].index(stored(store.location, name)))
        if writes % 2:  # else the next change meets the half-written nodes
            assert graph_in(store) == expected_graph(versions[outcomes[-1]])
        with open_store(store.location) as next_writer:
            next_writer.update(
                name, lambda now: relabelled(retracked(now, 0), name="a") if now.info.name == "b" else old
            )
        assert raw_graph(neo4j_server) == expected_graph(old)
        assert internal_nodes(neo4j_server) == at_rest
        if left[0] >= 0:
            break
    assert outcomes == sorted(outcomes)
    assert outcomes[0] == 0 and outcomes.count(1) > 5


def test_a_query_about_one_experiment_never_sees_anothers_old_name(store):
    store.save(colony("a"))
    with pytest.MonkeyPatch.context() as patch, suppress(DataError), open_store(store.location) as doomed:
        cut_off(patch, 1)
        doomed.update("a", lambda old: relabelled(old, name="b"))
    assert list(store.entries()) == ["b"]
    assert store.rows("MATCH (d:Detection {experiment: 'a'}) RETURN count(d)", experiments=["a"])[1] == [[0]]


def test_clients_that_cannot_see_each_others_claims_still_agree(neo4j_server, store, small_batches, monkeypatch):
    monkeypatch.setattr(type(store._connection), "claimed", lambda _: set())
    store.save(colony())
    with ThreadPoolExecutor(4) as threads:
        saves = [threads.submit(store.save, colony(name, 1)) for name in "bc"]
        store.update("a", lambda old: retracked(old, 2))
        queries = [threads.submit(graph_in, store) for _ in range(2)]
    assert not any(future.exception() for future in saves + queries)
    assert graph_in(store) == expected_graph(retracked(colony(), 2), colony("b", 1), colony("c", 1))
    assert stored(store.location, "b") == contents(colony("b", 1))


def test_a_claim_lasts_as_long_as_its_client_and_a_silent_one_is_passed_over(store, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 0.2)
    store.save(colony())
    owner = store.entry("a").parts["input"]
    with open_store(store.location) as asleep, asleep._connection.claim([owner]):
        assert owner in store._connection.claimed()
        assert expected_graph(store.update("a", corrected)) == graph_in(store)
        store.close()
    with open_store(store.location) as other:
        assert owner not in other._connection.claimed()


def test_other_peoples_nodes_are_left_alone(neo4j_server, store):
    neo4j_server.run("""
        CREATE (:Experiment {name: 'a', theirs: 1})-[:HAS_TRACK]->(t:Track {experiment: 'a', track: 1, theirs: 2}),
               (t)-[:HAS_DETECTION]->(:Detection {experiment: 'a', id: 0, frame: 0, theirs: 3}),
               (t)-[:HAS_PHASE]->(:Phase {experiment: 'a', theirs: 4}), (:Track {theirs: 5}), ({theirs: 6})""")
    theirs = (
        "MATCH (n) WHERE n.theirs > 0 RETURN n.theirs, labels(n), properties(n), COUNT { (n)--() } ORDER BY n.theirs"
    )
    before = neo4j_server.run(theirs)
    store.save(colony())
    store.update("a", lambda old: retracked(old, 1))
    store.save(colony(seed=2), replace=True)
    store.update("a", lambda old: relabelled(old, name="b"))
    store.remove("b")
    store.close()
    assert neo4j_server.run(theirs) == before
    assert neo4j_server.run("MATCH (n:!_SctrackStore) RETURN count(n)") == [[6]]


def test_a_correction_leaves_the_other_detections_as_they_are(neo4j_server, store):
    store.save(colony(cells=8, frames=10))
    neo4j_server.run("MATCH (d:Detection) SET d._seen = true")
    after = store.update("a", lambda old: relabelled(corrected(old), name="b"))
    store.close()
    assert raw_graph(neo4j_server) == expected_graph(after)
    assert 0 < neo4j_server.run("MATCH (d:Detection) WHERE d._seen IS NULL RETURN count(d)")[0][0] < 8


def test_a_command_ends_with_the_nodes_up_to_date(neo4j_server, store):
    store.save(colony())
    assert command("edit", "a", "--set", "name=b", "--store", store.location).returncode == 0
    assert raw_graph(neo4j_server) == expected_graph(colony("b"))


def test_files_are_kept_in_bounded_pieces(neo4j_server, store, small_batches):
    store.save(experiment := colony(cells=30, frames=20))
    assert neo4j_server.run("MATCH (c:_SctrackChunk) RETURN max(size(c.bytes)), max(c.size) > 3000") == [[1000, True]]
    assert stored(store.location) == contents(experiment)


def test_queries_use_the_indexes(neo4j_server, store):
    store.save(colony())
    neo4j_server.run("CALL db.awaitIndexes()")
    with neo4j_server.driver() as driver:
        for label in ("Track", "Phase", "Detection"):
            summary = driver.execute_query(f"EXPLAIN MATCH (n:{label} {{experiment: 'a'}}) RETURN n").summary
            assert "NodeIndexSeek" in str(summary.plan)
    assert len(neo4j_server.run("SHOW CONSTRAINTS YIELD name WHERE name STARTS WITH 'sctrack' RETURN name")) == 4


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Mine)",
        "MATCH (d:Detection) SET d.x = 0",
        "CREATE INDEX FOR (d:Detection) ON (d.x)",
        "LOAD CSV FROM 'file:///cells.csv' AS row RETURN row",
        "RETURN COUNT { LOAD CSV FROM 'file:///cells.csv' AS row RETURN row }",
        "RETURN [x IN [1] | COLLECT { LOAD CSV FROM 'file:///cells.csv' AS row RETURN row }]",
        "RETURN CASE WHEN rand() < 2 THEN COLLECT { CALL db.labels() YIELD label RETURN label } END",
        "CALL db.labels()",
        "SHOW USERS",
        "SHOW SETTINGS",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
    ],
)
def test_the_plan_is_checked_even_without_the_guard_on_the_text(store, cypher):
    with pytest.raises(DataError, match=r"only read|not allowed"):
        query.answer(store._connection, cypher, {}, 60)


def test_values_are_json(store):
    store.save(colony())
    cypher = """MATCH p = (:Experiment)-->(:Track {track: 1})
        RETURN p, 0.0 / 0.0, date('2024-02-29'), duration({hours: 2}), point({x: 1, y: 2}), {a: [nodes(p)[1]]}"""
    [[path, *simple, nested]] = json.loads(json.dumps(store.rows(cypher)[1], allow_nan=False))
    assert simple == [None, "2024-02-29", "PT2H", [1, 2]]
    assert [path[0]["name"], path[1], path[2]["track"]] == ["a", {}, 1]
    assert nested == {"a": [path[2]]}
    assert "_sctrack" not in str(path)


@pytest.mark.parametrize(
    ("cypher", "parameters", "message"),
    [
        ("MATCH (t:Track)\nRETURN u.track", {}, r"^Variable `u` not defined \(line 2, column 8\)$"),
        ("MATCH (n) RETRUN n", {}, r"^Invalid input 'RETRUN'.*\(line 1, column 11\)$"),
        ("RETURN $missing", {}, "missing"),
        ("RETURN 1 / 0", {}, "by zero"),
        ("RETURN $x", {"x": 2**70}, "a parameter must be"),
        ("RETURN $x", {"x": object()}, "a parameter must be"),
    ],
)
def test_a_mistake_gets_the_engines_message(store, cypher, parameters, message):
    with pytest.raises(DataError, match=message):
        store.rows(cypher, parameters)


def failure(*arguments):
    done = command(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


def test_a_wrong_password_or_database_is_one_line(location, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("NEO4J_DATABASE", "absent")
        assert "absent" in failure("list", "--store", location)
    monkeypatch.setenv("NEO4J_PASSWORD", "hunter2-wrong")
    said = failure("list", "--store", location)
    assert "NEO4J_PASSWORD" in said and "hunter2" not in said
    monkeypatch.delenv("NEO4J_PASSWORD")
    assert "needs a password" in failure("query", "RETURN 1", "--store", location)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_unreachable_server_is_one_line_with_no_retries(scheme):
    started = time.monotonic()
    assert "cannot reach the server" in failure("list", "--store", f"{scheme}://127.0.0.1:{free_port()}")
    assert time.monotonic() - started < 25  # the driver's own retries would take 30 s


@pytest.mark.parametrize(
    "uri",
    [
        "bolt://neo4j:hunter2@127.0.0.1:{}",
        "neo4j://me:a/b#@hunter2@127.0.0.1:{}",
        "bolt://127.0.0.1:{}?password=hunter2",
        "bolt://neo4j:hunter2",
        "bolt:/neo4j:hunter2@127.0.0.1:{}",
        "http://neo4j:hunter2@127.0.0.1:{}",
    ],
)
def test_a_password_in_the_uri_is_refused_and_not_shown(uri):
    with pytest.raises(DataError, match="the store's URI") as raised:
        open_store(uri.format(free_port()))
    assert "hunter2" not in str(raised.value)


def test_a_routing_uri_works_too(store):
    with open_store(store.location.replace("bolt", "neo4j")) as routed:
        routed.save(colony())
        assert graph_in(routed) == expected_graph(colony())


def test_a_server_stopped_in_mid_write_loses_nothing(neo4j_server, store, small_batches, monkeypatch):
    store.save(colony("a"))
    store.save(colony("b"))
    new, write = colony("a", seed=1), mirror.write

    def write_then_stop(wanted, ids, label, *rest):
        write(wanted, ids, label, *rest)
        if label == "Detection":
            neo4j_server.kill()

    try:
        with monkeypatch.context() as patch, pytest.raises(DataError, match=r"was lost.*'a' is stored") as raised:
            patch.setattr(mirror, "write", write_then_stop)
            store.save(new, replace=True)
        assert "\n" not in str(raised.value) and neo4j_server.password not in str(raised.value)
    finally:
        neo4j_server.kill()
        neo4j_server.start()
    assert graph_in(store) == expected_graph(new, colony("b"))
    assert stored(store.location) == contents(new)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphstore.guard import check_read_only
from sctrack.errors import DataError

REFUSED = [
    "",
    "// only a comment",
    "CREATE (n)",
    "match (n) detach delete n",
    "MATCH (n) SET n.x = 1",
    "MATCH (n) WHERE n.x = 1. SET n.x = 2",
    "MATCH (n)/* a */REMOVE/* b */n:Track",
    "MATCH (n) // a\rDELETE n",
    "MATCH (n) FOREACH (x IN [1] | MERGE (m))",
    "WITH 1 AS x INSERT (:Track)",
    "RETURN 1 UNION CREATE (n) RETURN 1",
    "CALL { CREATE (n) } RETURN 1",
    "CALL { RETURN 1 AS x } IN TRANSACTIONS RETURN x",
    "LOAD CSV FROM 'file:///table.csv' AS row RETURN row",
    "WITH 'table.csv' AS f LOAD /* */ CSV WITH HEADERS FROM f AS row RETURN row",
    "CALL db.labels()",
    "MATCH (n) CALL `db`.`labels` YIELD label RETURN label",
    "RETURN apoc.version()",
    "RETURN `apoc` . `version` ()",
    "RETURN `apoc.version`()",
    "SHOW USERS",
    "CALL { USE system RETURN 1 AS x } RETURN x",
    "DROP INDEX some_index",
    "STOP DATABASE neo4j",
    "PROFILE MATCH (n) RETURN n",
    "RETURN 1; RETURN 2",
    "RETURN 'never closed",
    "RETURN 1 /* never closed",
    r"MATCH (n) WHERE n.a = '\\' DELETE n //'",
    r"MATCH (n) WHERE n.a = '\u0027 DELETE n //'",
    r"MATCH (n) // \u000a DELETE n",
    r"MATCH (n) \u0044ELETE n",
    "RETURN " + "1 + " * 30_000 + "1",
]
ALLOWED = [
    "MATCH (n) RETURN n;",
    "// CREATE\nMATCH (n) /* DELETE; */ RETURN n",
    r"""RETURN 'CREATE (n); //', "LOAD CSV", 'it\'s SET', '\u00e9', 'C:\\users'""",
    "MATCH (n:Set {create: 1}) RETURN n.delete, n . set, {merge: n.load}, n {.remove}",
    "MATCH (`delete`) RETURN `delete` AS `a`` CREATE`, $set",
    "MATCH (t) CALL (t) { RETURN 1 AS load } CALL { RETURN 2 AS created } RETURN load, created",
    "RETURN duration.between(date(), date()), [1, 2][0..1]",
]


@pytest.mark.parametrize("cypher", REFUSED, ids=lambda cypher: cypher[:50])
def test_refused(cypher):
    with pytest.raises(DataError):
        check_read_only(cypher)


@pytest.mark.parametrize("cypher", ALLOWED)
def test_allowed(cypher):
    check_read_only(cypher)


@given(st.lists(st.sampled_from(["'", '"', "`", "\\", "//", "/*", "*/", "\n", ";", " CREATE (n) ", "."])).map("".join))
def test_quoted_text_neither_trips_the_guard_nor_hides_what_follows(text):
    string = "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
    name = "`x" + text.replace("`", "``") + "`"
    reading = f"MATCH (n) WITH n, {string} AS {name} /* {text.replace('*', '')} */"
    check_read_only(f"{reading} RETURN n")
    with pytest.raises(DataError, match="DELETE"):
        check_read_only(f"{reading} DELETE n")

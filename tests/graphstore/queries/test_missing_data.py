from graphstore.statistics import STATISTICS, compute, panels
from tests.graphstore.queries.cultures import incomplete, tiny


def test_experiments_that_lack_something_are_left_out_by_name(store, caplog):
    for experiment in incomplete():
        store.save(experiment)
    present = {}
    for name in STATISTICS.keys() - {"family"}:
        present[name] = set(compute(store, name)["experiment"])
        panels(name, compute(store, name, by="condition"))
    assert present["summary"] == {"untracked", "bare", "empty"}
    assert present["growth"] == {"untracked", "bare"}
    assert present["fates"] == present["speed"] == present["cycles"] == {"bare"}
    assert present["phases"] == present["traces"] == set()
    assert "untracked: left out of cycles, as it has not been tracked" in caplog.messages
    assert "bare: left out of traces, as it has no mean_1 in dividing cells" in caplog.messages
    assert compute(store, "summary")["tracks"].to_list()[1:] == [0, None]


def test_a_tag_may_have_the_name_of_a_column(store):
    store.save(tiny("a", tags={"time": "early", "group": "x"}))
    assert compute(store, "growth", by="time").columns[:2] == ["tag_time", "time"]
    assert compute(store, "growth", by="group")["group"][0] == "x"

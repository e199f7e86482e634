// How far cells are from where their track began, by the frames since then: the mean, and the mean square, in pixels.
MATCH (t:Track {experiment: $experiment})-[:HAS_DETECTION]->(first:Detection)
WHERE first.frame = t.first_frame
WITH t, first.x AS x, first.y AS y
MATCH (t)-[:HAS_DETECTION]->(d:Detection)
WITH d.frame - t.first_frame AS time, (d.x - x) * (d.x - x) + (d.y - y) * (d.y - y) AS squared
RETURN time, count(*) AS n, avg(sqrt(squared)) AS displacement, avg(squared) AS msd
ORDER BY time

// Each track's path, and the straight line from its first position to its last, in pixels and frames.
// The jump from a mother to a daughter belongs to neither. A track of one frame has no speed.
MATCH (t:Track {experiment: $experiment})-[:HAS_DETECTION]->(a:Detection)-[:NEXT]->(b:Detection)
WHERE a.frame < t.last_frame
WITH t.track AS track, b.x - a.x AS dx, b.y - a.y AS dy, b.frame - a.frame AS step
WITH track, sum(sqrt(dx * dx + dy * dy)) AS path, sum(dx) AS x, sum(dy) AS y, sum(step) AS frames
RETURN track, frames, path, sqrt(x * x + y * y) AS displacement
ORDER BY track

// The mean of a measurement in the $window frames before a division (mothers) and after it (daughters).
// Time is in frames: -1 is the mother's last, and 0 her daughters' first. $measurement names a property of Detection.
MATCH (t:Track {experiment: $experiment})-[:HAS_DETECTION]->(d:Detection)
WHERE t.fate = 'divided' AND d.frame > t.last_frame - $window
WITH d.frame - t.last_frame - 1 AS time, d[$measurement] AS value
WHERE value IS NOT NULL
RETURN time, count(*) AS n, avg(value) AS mean, stDev(value) AS sd
UNION ALL
MATCH (mother:Track {experiment: $experiment})-[:PARENT_OF]->(:Track)-[:HAS_DETECTION]->(d:Detection)
WHERE d.frame <= mother.last_frame + $window
WITH d.frame - mother.last_frame - 1 AS time, d[$measurement] AS value
WHERE value IS NOT NULL
RETURN time, count(*) AS n, avg(value) AS mean, stDev(value) AS sd

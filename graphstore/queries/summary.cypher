// The headline figures of one experiment.
// Rejected detections are left out, and filled ones count. A whole cycle runs from one division to the next.
MATCH (d:Detection {experiment: $experiment})
WHERE NOT d.rejected
WITH count(d) AS detections
OPTIONAL MATCH (t:Track {experiment: $experiment})
RETURN detections,
       count(t) AS tracks,
       count(CASE WHEN t.generation = 0 THEN 1 END) AS lineages,
       count(CASE WHEN t.fate = 'divided' THEN 1 END) AS divisions,
       count(CASE WHEN t.fate = 'died' THEN 1 END) AS deaths,
       count(CASE WHEN t.fate = 'divided' AND t.complete THEN 1 END) AS whole_cycles

// The cycle lengths, in frames, of each pair of sisters and of each mother and daughter.
// A pair counts only if both cells were followed from birth to division.
MATCH (a:Track {experiment: $experiment})<-[:PARENT_OF]-(:Track)-[:PARENT_OF]->(b:Track)
WHERE a.track < b.track AND a.fate = 'divided' AND b.fate = 'divided'
RETURN 'sisters' AS pair, a.last_frame - a.first_frame + 1 AS one, b.last_frame - b.first_frame + 1 AS other
UNION ALL
MATCH (a:Track {experiment: $experiment})-[:PARENT_OF]->(b:Track)
WHERE a.complete AND b.fate = 'divided'
RETURN 'mother-daughter' AS pair, a.last_frame - a.first_frame + 1 AS one, b.last_frame - b.first_frame + 1 AS other

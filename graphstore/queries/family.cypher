// One cell's ancestors, the cell itself, and its descendants. $track is its track number.
MATCH (cell:Track {experiment: $experiment, track: $track})<-[:PARENT_OF*]-(t:Track)
OPTIONAL MATCH (mother:Track)-[:PARENT_OF]->(t)
RETURN 'ancestor' AS relation, t.track AS track, mother.track AS parent, t.generation AS generation,
       t.first_frame AS first_frame, t.last_frame AS last_frame, t.complete AS complete, t.fate AS fate
UNION ALL
MATCH (cell:Track {experiment: $experiment, track: $track})-[:PARENT_OF*0..]->(t:Track)
OPTIONAL MATCH (mother:Track)-[:PARENT_OF]->(t)
RETURN CASE WHEN t.track = $track THEN 'self' ELSE 'descendant' END AS relation,
       t.track AS track, mother.track AS parent, t.generation AS generation,
       t.first_frame AS first_frame, t.last_frame AS last_frame, t.complete AS complete, t.fate AS fate

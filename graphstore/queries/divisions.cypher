// For each frame after the first: the tracks that were there in the frame before, and how many of them divided.
MATCH (t:Track {experiment: $experiment})
UNWIND range(t.first_frame, t.last_frame) AS seen
RETURN seen + 1 AS frame,
       count(*) AS n,
       count(CASE WHEN t.fate = 'divided' AND seen = t.last_frame THEN 1 END) AS new
ORDER BY frame

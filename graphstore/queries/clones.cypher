// How many cells each founder has become by the last frame. Founders are the cells of the first frame with tracks.
// A clone with a cell that left the field or was lost may be larger than it looks, so it is counted as cut off.
MATCH (any_track:Track {experiment: $experiment})
WITH min(any_track.first_frame) AS start
MATCH (t:Track {experiment: $experiment})
WITH start, t.lineage AS lineage,
     min(t.first_frame) AS founded,
     count(CASE WHEN t.fate = 'movie_ended' THEN 1 END) AS size,
     count(CASE WHEN t.fate IN ['left_field', 'lost'] THEN 1 END) AS unseen
WHERE founded = start
RETURN size, count(CASE WHEN unseen = 0 THEN 1 END) AS n, count(CASE WHEN unseen > 0 THEN 1 END) AS cut_off
ORDER BY size

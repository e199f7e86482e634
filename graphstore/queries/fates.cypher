// How the tracks ended.
MATCH (t:Track {experiment: $experiment})
RETURN t.fate AS fate, count(*) AS n
ORDER BY fate

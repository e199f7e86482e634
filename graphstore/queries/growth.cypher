// The cells in each frame. Rejected detections are left out, and filled ones count.
MATCH (d:Detection {experiment: $experiment})
WHERE NOT d.rejected
RETURN d.frame AS frame, count(*) AS cells
ORDER BY frame

// The least-squares line through log2(cells) against the frame, over the frames that have cells.
// Its slope is the growth rate in doublings a frame, and the doubling time is one over that.
MATCH (d:Detection {experiment: $experiment})
WHERE NOT d.rejected
WITH d.frame AS frame, count(*) AS cells
WITH toFloat(frame) AS x, log(cells) / log(2) AS y
WITH count(*) AS n, avg(x) AS mean_x, avg(y) AS mean_y, collect([x, y]) AS points
WHERE n > 1
UNWIND points AS point
WITH n, point[0] - mean_x AS dx, point[1] - mean_y AS dy
WITH n, sum(dx * dx) AS xx, sum(dx * dy) AS xy, sum(dy * dy) AS yy
// A count that never changes leaves only rounding error in xy and yy.
RETURN n,
       CASE WHEN abs(xy / xx) > 1e-12 THEN xy / xx ELSE 0.0 END AS growth_rate,
       CASE WHEN xy / xx > 1e-12 THEN xx / xy END AS doubling_time,
       CASE WHEN yy > 1e-12 THEN xy * xy / (xx * yy) END AS r_squared

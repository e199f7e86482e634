// The cells of each class in each frame. Cells without a class are left out.
MATCH (d:Detection {experiment: $experiment})
WHERE NOT d.rejected AND d.class IS NOT NULL
RETURN d.frame AS frame, d.class AS class, count(*) AS n
ORDER BY frame, class

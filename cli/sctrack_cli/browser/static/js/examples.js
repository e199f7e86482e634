// The console's examples. The tests run each of them on both stores.

export const EXAMPLES = {
  "The longest cell cycles": `MATCH (t:Track)
WHERE t.complete AND t.fate = 'divided'
RETURN t.experiment AS experiment, t.track AS track, t.generation AS generation,
       t.last_frame - t.first_frame + 1 AS frames, t.minutes AS minutes
ORDER BY frames DESC LIMIT 20`,

  "Fates by condition": `MATCH (e:Experiment)-[:HAS_TRACK]->(t:Track)
RETURN e.condition AS condition, t.fate AS fate, count(t) AS tracks
ORDER BY condition, fate`,

  "The largest families": `MATCH (founder:Track {generation: 0})-[:PARENT_OF*]->(t:Track)
RETURN founder.experiment AS experiment, founder.track AS track, count(t) AS descendants
ORDER BY descendants DESC LIMIT 20`,

  "Tracks lost in mid-field": `MATCH (t:Track {experiment: $experiment, fate: 'lost'})
RETURN t.experiment AS experiment, t.track AS track, t.first_frame AS first_frame, t.last_frame AS last_frame
ORDER BY last_frame`,

  "Mothers with three daughters": `MATCH (mother:Track)-[:PARENT_OF]->(daughter:Track)
WITH mother, count(daughter) AS daughters
WHERE daughters > 2
RETURN mother, daughters`,

  "Mean length of each phase": `MATCH (p:Phase)
WHERE p.complete
RETURN p.experiment AS experiment, p.class AS class, count(p) AS n, avg(p.last_frame - p.first_frame + 1) AS frames
ORDER BY experiment, class`,

  "Sudden changes of area": `MATCH (a:Detection {experiment: $experiment})-[:NEXT]->(b:Detection)
WHERE b.area > 1.5 * a.area
RETURN b.experiment AS experiment, b.id AS id, b.frame AS frame, b.area / a.area AS growth
ORDER BY growth DESC LIMIT 20`,

  "The smallest detections": `MATCH (d:Detection {experiment: $experiment})
WHERE NOT d.rejected
RETURN d ORDER BY d.area LIMIT 20`,
};

// How long each phase whose start was seen was followed, in frames, and what ended that.
// A start was seen if the phase follows another, or begins at the cell's birth.
// Only 'ended', by the next phase or by a division, is a whole phase. One that leads to the dead class is not.
MATCH (t:Track {experiment: $experiment})-[:HAS_PHASE]->(any_phase:Phase)
WITH t, min(any_phase.first_frame) AS first_classed
MATCH (t)-[:HAS_PHASE]->(p:Phase)
WHERE p.first_frame > first_classed OR (t.generation > 0 AND p.first_frame = t.first_frame)
RETURN p.class AS class,
       p.last_frame - p.first_frame + 1 AS frames,
       CASE WHEN t.fate = 'died' AND p.last_frame >= t.last_alive_frame THEN 'died'
            WHEN p.complete THEN 'ended'
            ELSE 'cut_off' END AS outcome
ORDER BY class, frames, outcome

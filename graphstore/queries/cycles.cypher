// How long each cell whose birth was seen was followed, in frames, and what ended that.
// Only 'ended' is a whole cycle. A track that met the movie's end or the field's edge, or was lost, is 'cut_off':
// its cycle is at least this long. Generation 0 is left out, because its cells were born unseen.
// A dead cell can stay in view, so only the frames in which it lived count.
MATCH (t:Track {experiment: $experiment})
WHERE t.generation > 0
RETURN t.generation AS generation,
       t.last_alive_frame - t.first_frame + 1 AS frames,
       CASE t.fate WHEN 'divided' THEN 'ended' WHEN 'died' THEN 'died' ELSE 'cut_off' END AS outcome
ORDER BY generation, frames, outcome

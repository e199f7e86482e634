"""People's decisions, kept as a log and replayed in order over whatever the tracker made.

entries.py   writes a decision down, in words that outlive the tracker's result
finder.py    finds the detections that an entry names, in a result that may differ from the one it was made on
draft.py     changes links, and rebuilds the tracks around each change
filling.py   fills the gaps that those changes leave
log.py       replays the log
"""

from sctrack.rewrites.corrections.entries import KINDS, Correction, describe, new_entry
from sctrack.rewrites.corrections.log import Replayed, replay

__all__ = ["KINDS", "Correction", "Replayed", "describe", "new_entry", "replay"]

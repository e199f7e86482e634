"""What a simulated movie shows. Lengths are in cell radii and times in frames, unless named otherwise."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Mitosis:
    """How a division looks, which differs widely between cell types and stains."""

    frames: int = 3  # how long the mother looks mitotic
    mother_area: float = 0.9  # her area at the end, over her area before
    rounding: float = 0.7  # how much of her own shape she loses
    stretch: float = 0.3  # her last elongation along the spindle; negative for a metaphase plate across it
    daughter_area: float = 0.85  # a newborn's area, over half her mother's before mitosis
    lasting_area: float = 1.0  # a daughter's area at mid-cycle, over her mother's
    separation: float = 2.0  # between the newborn sisters' centres
    asymmetry: float = 0.08  # the spread of the sisters' log areas
    variety: float = 0.1  # the spread, between divisions, of the log areas above and of the stretch
    clinging: float = 0.0  # how long sisters stay pressed together, on average
    restlessness: float = 1.5  # speed around mitosis, over the usual speed
    brightness: float = 1.3  # brightness around mitosis, over the usual brightness
    tripolar: float = 0.0  # the share of divisions that give three daughters


@dataclass(frozen=True)
class Culture:
    cells: int = 30  # in view at the start
    frames: int = 100
    width: int = 512  # pixels
    height: int = 512
    radius: float = 9  # pixels
    cycle_frames: float = 60  # math.inf for cells that never divide
    cycle_spread: float = 0.15
    growth: float = 2.0  # a cell's area at the end of her cycle, over that at its start
    death: float = 0.001  # per cell and frame
    arrival: float = 0.0  # of new cells from out of focus, per cell and frame
    fading: float = 0.6  # a dying cell's last area, over its area before
    confluence: float = 0.6  # the share of the ground covered at which crowding kills cells
    walled: bool = False  # whether the field's edge keeps the cells in

    speed: float = 0.2  # per frame
    persistence: float = 0.5  # the share of its velocity that a cell keeps
    bursts: float = 0.3  # the spread of log speed, between cells and between frames
    crawling: float = 0.3  # how much a cell prefers to move along its long axis
    spacing: float = 1.05  # neighbours push apart below this share of their summed radii
    adhesion: float = 0.0  # how hard neighbours pull together
    flow: float = 0.0  # per frame, shared by neighbours
    drift: float = 0.0  # of the stage, per frame
    jumps: float = 0.0  # the chance that the stage jumps in a frame

    size_spread: float = 0.15  # of log area, between lineages
    flicker: float = 0.03  # of log area, between frames
    elongation: float = 0.3  # the usual log ratio of the axes
    lumpiness: float = 0.04
    plasticity: float = 0.05  # the share of its shape that a cell forgets in a frame
    glitches: float = 0.0  # the chance that an outline is drawn badly: too small, too large or lopsided
    huddling: float = 0.0  # a pair closer than this share of their summed radii looks like one shape, cut in two
    reach: float = 1.0  # above 1, cells spread into free ground, as in a packed tissue
    seams: bool = False  # whether a line of background separates cells that touch

    mitosis: Mitosis = field(default_factory=Mitosis)

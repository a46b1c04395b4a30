"""Relief and foliage: what the terrain between two stances hides."""

from tests.rules.oracle.line import BARRIERS, CLOSE, CONTOUR, SAME_PLACE, height_of

DEPTH_LIMIT = {"woods": 100, "forest": 50, "jungle": 50, "built-up": 50}
OUTSIDE_LIMIT = {"woods": 250, "forest": 150, "jungle": 100, "built-up": 250}
GRAZE = 1e-9


def sight_height(near, far, along, *, by_heads=False):
    if by_heads:
        return near.head + (far.head - near.head) * along / near.line.length
    return near.height + (far.height - near.height) * along / near.line.length


def first_below(near, far, span, top_at_start, top_at_end, *, by_heads=False):
    """How far along the sight line first passes under a top that runs straight over the span, or None."""
    under_at_start = top_at_start - sight_height(near, far, span.start, by_heads=by_heads)
    under_at_end = top_at_end - sight_height(near, far, span.end, by_heads=by_heads)
    if under_at_start > GRAZE:
        return span.start
    if under_at_end > GRAZE:
        return span.start + (span.end - span.start) * under_at_start / (under_at_start - under_at_end)
    return None


def is_between(line, span, near_end, far_end):
    """Whether a span lies beyond what is the near unit's own, and short of what is the far unit's."""
    return near_end < (span.start + span.end) / 2 < line.length - far_end


def areas_above(board, near, far, kinds):
    """(distance, piece) for each place where an area of these kinds stands above the sight line."""
    line = near.line
    for span in line.spans:
        for piece in span.spot.of(*kinds):
            if piece.kind == "building":
                counts = is_between(line, span, near.own_building_end(piece), far.own_building_end(piece))
            else:
                counts = piece.kind == "smoke" or is_between(line, span, near.stretch_end, far.stretch_end)
            ends = (line.point(span.start), line.point(span.end))
            tops = [span.spot.ground + height_of(piece, end, board.conditions.wind) for end in ends]
            is_low = (
                max(height_of(piece, corner, board.conditions.wind) for corner in piece.points) < CONTOUR / 2
            )
            if counts and (along := first_below(near, far, span, *tops, by_heads=is_low)) is not None:
                yield along, piece


def barriers_between(near, far, kinds=BARRIERS):
    """Each barrier crossed, as the near unit meets it and as the far one does."""
    for crossing in near.line.crossings_of(*kinds):
        for mirrored in far.line.crossings:
            same_place = abs(crossing.along + mirrored.along - near.line.length) < SAME_PLACE
            if mirrored.piece is crossing.piece and same_place:
                yield crossing, mirrored


def stands_above(near, far, barrier):
    return near.line.top_of(barrier) > sight_height(near, far, barrier.along) + GRAZE


def _barrier_blocks(near, far, crossing, mirrored, by_levels):
    height = height_of(crossing.piece)
    top = near.line.top_of(crossing)
    both = [(near, crossing), (far, mirrored)]
    if height > CONTOUR:
        return stands_above(near, far, crossing)
    if not by_levels:
        touched = any(edge.is_within(stance.unit, 0) for stance, edge in both)
        return not touched and stands_above(near, far, crossing)
    below = [(stance, edge) for stance, edge in both if stance.height < top - GRAZE]
    if not below or any(stance.lines(edge) for stance, edge in both) or height < CONTOUR / 2:
        return False
    if any(stance.unit.is_foot and edge.is_within(stance.unit, 25) for stance, edge in below):
        return True
    return max(near.height, far.height) <= top + GRAZE


def blockers(board, near, far, relief):
    """The id of everything that blocks the line, as the near unit meets them, with bare ground last."""
    areas = (*CLOSE, "building", "smoke")
    barriers = BARRIERS
    if relief == "solid":
        areas = ("building",)
        barriers = ("wall",)
    things = list(areas_above(board, near, far, areas))
    for crossing, mirrored in barriers_between(near, far, barriers):
        if _barrier_blocks(near, far, crossing, mirrored, relief == "levels"):
            things.append((crossing.along, crossing.piece))
    file_order = [piece.id for piece in board.terrain]
    found = [(round(along, 6), file_order.index(piece.id), piece.id) for along, piece in things]
    for span in near.line.spans:
        along = first_below(near, far, span, span.spot.ground, span.spot.ground)
        if along is not None and is_between(near.line, span, near.own_ground, far.own_ground):
            found.append((round(along, 6), -1, span.spot.contour and span.spot.contour.id))
    return [piece_id for _, _, piece_id in sorted(found, key=lambda entry: (entry[2] is None, *entry[:2]))]


def _depth(stretch, lush=()):
    lengths = ((span.end - span.start, span.spot.close) for span in stretch)
    return sum(length / DEPTH_LIMIT[kind] * (2 if kind in lush else 1) for length, kind in lengths)


def passes_by_depth(near, far):
    return _depth(near.stretch) + (0 if near.shares_stretch else _depth(far.stretch)) <= 1


def passes_by_edge(board, near, far):
    if near.shares_stretch:
        in_town = near.spot.close == far.spot.close == "built-up"
        return _depth(near.stretch) <= (2 if in_town and abs(near.floor - far.floor) > CONTOUR - GRAZE else 1)
    lush = ("jungle", "woods", "forest") if board.conditions.season == "summer" else ("jungle",)
    return _passes_own_edge(near, (), _give_away(far.unit)) and _passes_own_edge(far, lush, 1)


def _passes_own_edge(stance, lush, factor):
    if not stance.stretch or stance.touches_own_edge():
        return True
    outside = stance.line.length - stance.stretch_end
    return _depth(stance.stretch, lush) <= 1 and outside <= OUTSIDE_LIMIT[stance.spot.close] * factor


def _give_away(target):
    kind = target.armament.kind
    calibre = target.armament.calibre
    if not target.fired or kind in ("rifle", "lmg") or (kind == "mortar" and calibre <= 60):
        return 1
    return 2 if kind in ("recoilless", "rocket") or (kind == "gun" and calibre > 57) else 1.5

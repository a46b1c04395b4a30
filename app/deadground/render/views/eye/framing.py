"""Points and zooms an eye view's camera, to show the target and what hides it."""

import math
from dataclasses import replace

import numpy as np
import shapely

from deadground.model.forces.drawings import POSTURE_HEIGHTS, posture_of, standing_height
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to, towards
from deadground.render.perspective.camera import Camera
from deadground.render.primitives.viewport import Viewport
from deadground.render.views.base import is_screened
from deadground.render.views.eye.sighting import FAR, UNDER, Sighting
from deadground.render.views.table import stretch_of
from deadground.rules.terrain_index import height_of
from deadground.rules.visibility import hidden_below, section

# In degrees across the picture.
_WIDEST = 70
_NARROWEST = 0.2
# As shares of the picture's height: a target at its largest, the least that it is made to show more of what
# hides it, the two together, and where their middle lies.
_TARGET = 0.46
_LEAST_TARGET = 0.28
_SUBJECT = 0.74
_MIDDLE_HEIGHT = 0.54
# One in a building or a wood is made as small as this, to show it.
_LEAST_INSIDE = 0.13
# A hill is known only by its skyline, so more of it is shown.
_LEAST_BEHIND_HILL = 0.05
# The share of the picture's height that a target takes at a zoom of 1. Saved figures rely on it.
_UNZOOMED = 0.09
# As a share of a standing man, the least height that is framed.
_PRONE = 0.6
# With its roof, a house is about this many times as high as its walls.
_ROOFED = 1.25
# In a target's heights: how near its feet a hedge must be to be framed with it, and how much of that shows.
_HEDGE = 0.7


def camera_for(sighting: Sighting, viewport: Viewport, zoom: float | None) -> tuple[Camera, float]:
    """The camera, and the zoom that it comes to."""
    observer = sighting.eye
    target = sighting.target
    bearing = bearing_to(observer.at, target.at) if target else observer.turret_bearing
    eye = float(sighting.ground.feet_of([sighting.eye])[0, 2]) + observer.stature
    least, most = (viewport.width / 2 / math.tan(math.radians(angle / 2)) for angle in (_WIDEST, _NARROWEST))
    camera = Camera(observer.at, eye, bearing, 0, stretch_of(sighting.ground), 1)
    unzoomed = least
    focal = least * (zoom or 1)
    middle = 0.0
    if target:
        size = max(target.stature, 0.1) * camera.stretch / math.dist(observer.at, target.at)
        unzoomed = max(_UNZOOMED * viewport.height / size, least)
        limits = (min(max(unzoomed * zoom, least), most),) * 2 if zoom else (least, most)
        focal, middle = _framing(sighting, viewport, camera, target, *limits)
    centre = viewport.width / 2, _MIDDLE_HEIGHT * viewport.height - middle * focal
    return replace(camera, focal=focal, centre=centre), focal / unzoomed


def _hedge_tops(sighting: Sighting, camera: Camera, target: Unit) -> list[float]:
    """How far down the picture each hedge or wall on the line reaches up to."""
    parts = section(sighting.plain, sighting.eye, target, draft=True).standing
    tops = [
        (*towards(camera.at, camera.bearing, part.end), part.top)
        for part in parts
        if part.piece.type.is_barrier and part.end > 0
    ]
    return list(camera.project(np.array(tops).reshape(-1, 3))[:, 1].tolist())


def _framing(
    sighting: Sighting, viewport: Viewport, camera: Camera, target: Unit, least: float, most: float
) -> tuple[float, float]:
    """The focal length, within limits, that best shows the target and what hides it, and their middle."""
    height = viewport.height
    verdict = sighting.verdict
    assert verdict
    x, y, floor = sighting.ground.feet_of([target])[0].tolist()
    stature = max(target.stature, 0.1)
    skyline = float(np.clip(hidden_below(sighting.plain, sighting.eye, np.array([(x, y)]))[0], floor, FAR))
    if share := sighting.peering(target, verdict, (skyline - floor) / stature):
        floor = max(floor, skyline - (1 - share) * stature)
    elif verdict.reason == "turret-down":
        floor = max(floor, skyline - (1 + UNDER) * stature)
    # One who lies down needs room for his length.
    framed = max(standing_height(target), 0.1) * max(POSTURE_HEIGHTS[posture_of(target)], _PRONE)
    levels = floor, floor + min(stature, framed), floor + framed, skyline
    bottom, top, upright, highest = camera.project(np.array([(x, y, z) for z in levels]))[:, 1].tolist()
    size = bottom - upright
    focal = _TARGET * height / size
    highest = min(highest, top)
    lowest = bottom
    least_seen = _LEAST_TARGET
    for piece in () if is_screened(verdict) else sighting.cover_of(target):
        if not piece.type.has_height:
            continue
        ground = float(sighting.ground.height_at(np.array([(x, y)]))[0])
        roof = ground + height_of(piece, sighting.plain.parameters) * (_ROOFED if piece.type.is_house else 1)
        foot, head = camera.project(np.array([(x, y, ground), (x, y, roof)]))[:, 1].tolist()
        highest, lowest = min(highest, head), max(lowest, foot)
        least_seen = least_seen if piece.is_line else _LEAST_INSIDE
    if verdict.seen and verdict.cover == "open":
        # A hedge that it is only just seen over is part of the story.
        near_tops = [top for top in _hedge_tops(sighting, camera, target) if top < bottom + _HEDGE * size]
        lowest = max([lowest, *(top + _HEDGE * size for top in near_tops)])
    if verdict.blocked_at:
        near = np.array([towards(sighting.observer.at, camera.bearing, verdict.blocked_at)])
        lowest = max(bottom, float(camera.project(sighting.ground.on(near))[0, 1]))
    blocker = sighting.blocker
    if blocker:
        corners = sighting.ground.on(shapely.get_coordinates(blocker.shape))
        across = max(2.2 * float(np.abs(camera.project(corners)[:, 0]).max()), 1e-9)
        smallest = _LEAST_BEHIND_HILL if blocker.is_contour else _LEAST_TARGET
        focal = min(focal, max(viewport.width / across, smallest * height / size))
    whole = _SUBJECT * height / (lowest - highest)
    focal = min(focal, whole if is_screened(verdict) else max(whole, least_seen * height / size))
    focal = min(max(focal, least), most)
    # The target stays in the picture, however much else is left out.
    slack = max(_SUBJECT * height / focal - size, 0) / 2
    middle = (top + bottom) / 2
    # Any room to spare goes towards the horizon, which gives the picture its depth.
    wanted = (highest + lowest) / 2
    wanted -= min(max(_SUBJECT * height / focal - (lowest - highest), 0) / 4, max(wanted, 0))
    # Its label needs room above it.
    return focal, min(max(wanted, middle - slack), middle + 0.6 * slack)

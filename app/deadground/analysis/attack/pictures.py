"""What the map shows for one answer."""

from collections.abc import Iterable
from typing import NamedTuple

from shapely.geometry.base import BaseGeometry

from deadground.analysis.attack.approaches import Approach
from deadground.analysis.attack.defence import Defence, Post
from deadground.analysis.overlays.overlay import Overlay, Shade
from deadground.sight import Region


class Picture(NamedTuple):
    """An overlay, the posts that it marks, and ways that are shown for their speed alone."""

    overlay: Overlay
    posts: tuple[Post, ...] = ()
    quickest: tuple[Approach, ...] = ()


def _lit(seen: BaseGeometry, name: str, otherwise: str) -> tuple[Shade, ...]:
    region = Region.of(seen)
    return Shade("dead", otherwise, region, inverted=True), Shade("seen", name, region)


def quickest_picture(title: str, approaches: Iterable[Approach]) -> Picture:
    return Picture(Overlay(title), quickest=tuple(one for one in approaches if one.way.length))


def approach_picture(title: str, approach: Approach, defence: Defence) -> Picture:
    """Over the ground on which the posts would see its troops."""
    routes = {title: approach.way} if approach.way.length else {}
    shades = _lit(defence.covered[approach.mover.troops].watched, "Seen from a post", "Seen from none")
    return Picture(Overlay(title, shades=shades, routes=routes), defence.posts)


def reach_picture(title: str, reached: BaseGeometry, objective: BaseGeometry) -> Picture:
    """For an objective to which there is no way."""
    shades = _lit(reached, "Joined to the start", "Barred or cut off")
    return Picture(Overlay(title, shades=(*shades, Shade("exposed", "The objective", Region.of(objective)))))


def post_picture(post: Post) -> Picture:
    overlay = Overlay(post.unit.label, shades=_lit(post.seen, "Seen", "Out of sight"))
    return Picture(overlay, (post,))


def uncovered_picture(defence: Defence) -> Picture:
    shade = Shade("dead", "Approaches that no post covers", Region.of(defence.uncovered))
    return Picture(Overlay("The best posts", shades=(shade,)), defence.posts)

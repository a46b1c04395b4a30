"""What the map shows for one answer."""

from collections.abc import Sequence
from typing import NamedTuple

from shapely.geometry.base import BaseGeometry

from deadground.analysis.attack.approaches import Approach
from deadground.analysis.attack.defence import Defence, Post
from deadground.analysis.overlays.overlay import Overlay, Shade
from deadground.model.records import Point
from deadground.sight import Region


class Picture(NamedTuple):
    """An overlay, and the places of numbered posts."""

    overlay: Overlay
    posts: tuple[tuple[int, Point], ...] = ()


def _numbered(defence: Defence, posts: Sequence[Post]) -> tuple[tuple[int, Point], ...]:
    return tuple((number, one.unit.at) for number, one in enumerate(defence.posts, 1) if one in posts)


def _lit(seen: BaseGeometry, name: str, otherwise: str) -> tuple[Shade, ...]:
    region = Region.of(seen)
    return Shade("dead", otherwise, region, inverted=True), Shade("seen", name, region)


def ways_picture(title: str, approaches: Sequence[Approach], defence: Defence | None = None) -> Picture:
    """With a `defence`, over the ground on which its posts would see the first one's troops."""
    routes = {str(number): one.way for number, one in enumerate(approaches) if one.way.length}
    if not (defence and approaches):
        return Picture(Overlay(title, routes=routes))
    shades = _lit(defence.covered[approaches[0].mover.troops].watched, "Seen from a post", "Seen from none")
    return Picture(Overlay(title, shades=shades, routes=routes), _numbered(defence, defence.posts))


def reach_picture(title: str, reached: BaseGeometry, objective: BaseGeometry) -> Picture:
    """For an objective to which there is no way."""
    shades = _lit(reached, "Joined to the start", "Barred or cut off")
    return Picture(Overlay(title, shades=(*shades, Shade("exposed", "The objective", Region.of(objective)))))


def post_picture(defence: Defence, post: Post) -> Picture:
    overlay = Overlay(post.unit.label, shades=_lit(post.seen, "Seen", "Out of sight"))
    return Picture(overlay, _numbered(defence, [post]))


def uncovered_picture(defence: Defence) -> Picture:
    shade = Shade("dead", "Approaches that no post covers", Region.of(defence.uncovered))
    return Picture(Overlay("The best posts", shades=(shade,)), _numbered(defence, defence.posts))

import itertools

import pytest
import shapely

from deadground.analysis.overlays.overlay import Shade
from deadground.render.overlays.shading import LOOKS, paint_shade
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import load_theme
from deadground.sight import Region
from tests.render.pictures import picture

VIEWPORT = Viewport(0, 0, 3, 300, 300, ink=3, vector=True)


def photocopy(style):
    """Which pixels of a patch of that shade come out black where every grey is lost."""
    shade = Shade(style, "", Region.of(shapely.box(10, 10, 90, 90)))
    return (
        picture(
            VIEWPORT, lambda painter: paint_shade(painter, VIEWPORT, load_theme("print"), shade, quick=False)
        )[:, :, 0]
        < 160
    )


@pytest.mark.usefixtures("qapp")
def test_every_shade_is_still_its_own_on_a_photocopy():
    copies = {style: photocopy(style) for style in LOOKS}
    alike = [
        pair
        for pair in itertools.combinations(copies, 2)
        if (copies[pair[0]] != copies[pair[1]]).mean() < 0.005
    ]
    assert not alike

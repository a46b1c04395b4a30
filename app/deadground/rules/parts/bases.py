"""Rules that make a unit a model on its base. They change how lines are drawn and measured, not judged."""

from deadground.rules.part import Part


class BaseMeasure(Part):
    """`Sightlines.measured` gives the distance."""

    about = "Distances are between the nearest points of the bases"
    reads = ("base",)


class AnyPartEnds(Part):
    """`rules.any_part` finds the lines."""

    about = "A model is seen if any part of it can be seen from any part of the observer"
    reads = ("base",)
    reports = ("line", "fully_visible")

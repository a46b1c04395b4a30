"""Every part, by the slot that it fills. To add one, write its module and register it here.

A part gives, for each span of a ray, the distances at which a unit there would pass its test. A verdict reads
the last span of one ray, and an overlay traces them all. Many units may share a cast, so a part asks about
the two ends with `End.each`, and never assumes one unit at either.
"""

from deadground.rules.part import Part
from deadground.rules.parts.arcs import CombinedArcs, FrontalArcs, HatchArcs
from deadground.rules.parts.bases import AnyPartEnds, BaseMeasure
from deadground.rules.parts.cells import CellMeasure, HindranceFoliage
from deadground.rules.parts.cover import Cover, VisibilityCover
from deadground.rules.parts.dust import Dust
from deadground.rules.parts.foliage import DepthFoliage, EdgeFoliage, InOutFoliage
from deadground.rules.parts.hiding.camouflage import Camouflage
from deadground.rules.parts.hiding.detection import Detection
from deadground.rules.parts.hiding.percentage import PercentageHiding
from deadground.rules.parts.range.base import WeaponRange
from deadground.rules.parts.range.categories import CategoryRange
from deadground.rules.parts.range.chart import ChartRange
from deadground.rules.parts.range.squares import SquaresRange
from deadground.rules.parts.relief.levels import LevelsRelief
from deadground.rules.parts.relief.slopes import SlopingRelief
from deadground.rules.parts.relief.true import TrueRelief
from deadground.rules.parts.shooting.firing_arc import OrderedFiringArc
from deadground.rules.parts.shooting.shots import ShotPenalties
from deadground.rules.parts.shooting.to_hit import Brackets
from deadground.rules.parts.snow import SettledSnow
from deadground.rules.parts.sound.listening import Listening
from deadground.rules.parts.sound.signature import SignatureSound
from deadground.rules.parts.spotting import TableSpotting

# Slots are asked in this order, and a verdict's steps follow it. The first name of each leaves it empty.
PARTS: dict[str, dict[str, type[Part] | None]] = {
    "measure": {"centres": None, "bases": BaseMeasure, "cells": CellMeasure},
    "range": {
        "unlimited": None,
        "chart": ChartRange,
        "categories": CategoryRange,
        "squares": SquaresRange,
        "weapon": WeaponRange,
    },
    "arcs": {"all-round": None, "frontal": FrontalArcs, "hatches": HatchArcs, "combined": CombinedArcs},
    "ends": {"centre": None, "any-part": AnyPartEnds},
    "relief": {"none": None, "true": TrueRelief, "levels": LevelsRelief, "slopes": SlopingRelief},
    "foliage": {
        "none": None,
        "depth": DepthFoliage,
        "edge": EdgeFoliage,
        "in-out": InOutFoliage,
        "hindrance": HindranceFoliage,
    },
    "hiding": {
        "none": None,
        "camouflage": Camouflage,
        "percentage": PercentageHiding,
        "detection": Detection,
    },
    "cover": {"none": None, "positions": Cover, "visibility": VisibilityCover},
    "snow": {"none": None, "settled": SettledSnow},
    "spotting": {"none": None, "table": TableSpotting},
    "dust": {"none": None, "plumes": Dust},
    "shots": {"none": None, "penalties": ShotPenalties},
    "firing_arc": {"none": None, "ordered": OrderedFiringArc},
    "to_hit": {"none": None, "brackets": Brackets},
    "sound": {"none": None, "signature": SignatureSound, "listening": Listening},
}

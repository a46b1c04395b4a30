"""Every part, by the slot that it fills. To add one, write its module and register it here."""

from deadground.rules.part import Part
from deadground.rules.parts.arcs import CombinedArcs, FrontalArcs, HatchArcs
from deadground.rules.parts.cover import Cover
from deadground.rules.parts.dust import Dust
from deadground.rules.parts.firing_arc import OrderedFiringArc
from deadground.rules.parts.foliage import DepthFoliage, EdgeFoliage
from deadground.rules.parts.hiding_camouflage import Camouflage
from deadground.rules.parts.hiding_percentage import Percentage
from deadground.rules.parts.range_categories import CategoryRange
from deadground.rules.parts.range_chart import ChartRange
from deadground.rules.parts.range_squares import SquaresRange
from deadground.rules.parts.ranges import WeaponRange
from deadground.rules.parts.relief_levels import LevelsRelief
from deadground.rules.parts.relief_true import TrueRelief
from deadground.rules.parts.shots import ShotPenalties
from deadground.rules.parts.snow import SettledSnow
from deadground.rules.parts.sound_listening import Listening
from deadground.rules.parts.sound_signature import SignatureSound
from deadground.rules.parts.to_hit import Brackets

# Slots are asked in this order, and a verdict's steps follow it. The first name of each leaves it empty.
PARTS: dict[str, dict[str, type[Part] | None]] = {
    "range": {
        "unlimited": None,
        "chart": ChartRange,
        "categories": CategoryRange,
        "squares": SquaresRange,
        "weapon": WeaponRange,
    },
    "arcs": {"all-round": None, "frontal": FrontalArcs, "hatches": HatchArcs, "combined": CombinedArcs},
    "relief": {"none": None, "true": TrueRelief, "levels": LevelsRelief},
    "foliage": {"none": None, "depth": DepthFoliage, "edge": EdgeFoliage},
    "hiding": {"none": None, "camouflage": Camouflage, "percentage": Percentage},
    "cover": {"none": None, "positions": Cover},
    "snow": {"none": None, "settled": SettledSnow},
    "dust": {"none": None, "plumes": Dust},
    "shots": {"none": None, "penalties": ShotPenalties},
    "firing_arc": {"none": None, "ordered": OrderedFiringArc},
    "to_hit": {"none": None, "brackets": Brackets},
    "sound": {"none": None, "signature": SignatureSound, "listening": Listening},
}

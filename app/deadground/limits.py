"""How much a map may hold, and how close counts as touching."""

MAX_FILE_BYTES = 64 * 1024 * 1024
MAX_NESTING = 32
MAX_POINTS = 1_000_000
MAX_SELF_CROSSINGS = 5_000
MAX_PIECES = 100_000
MAX_UNITS = 5_000
MAX_TURNS = 500
MAX_VIA = 1_000
# Over all the turns that have a map on one web page.
MAX_PAGE_UNITS = 1_500
MAX_ORDER_BYTES = 1024 * 1024
MAX_ORDER_LINES = 5_000
MAX_ORDER_LINE = 10_000
MAX_ANIMATED_TURNS = 200
MAX_GROUP = 200
# For one piece of advice.
MAX_SITED = 200
MAX_ROUNDS = 20
MAX_TERRAIN_TYPES = 100
# Of a spotting table.
MAX_BANDS = 24
MAX_SPOTTING_ROWS = 200
MAX_MODIFIERS = 60
MAX_DICE = 10
MAX_DIE_SIDES = 1_000
MAX_ROLL = MAX_DICE * MAX_DIE_SIDES
# Lights with a source and searchlights that are on, at one time.
MAX_LIGHTS = 100
# Of the terrain that slows or bars a unit, in the ground that a way or a threat range is looked for in.
MAX_CORNERS_IN_GOING = 150_000
MAX_COORDINATE = 1_000_000
MAX_HEIGHT = 10_000
MAX_LEVEL = 2_000
MAX_SPOT_HEIGHTS = 20_000
MAX_SURVEYS = 32
MAX_SURVEYED_HEIGHTS = 2_500_000
# Of a grid that is the board.
MAX_CELLS = 40_000
MAX_TEXT = 2_000

# Places closer than this, in metres, are the same place. It absorbs the rounding of a turned or moved map.
TOLERANCE = 1e-6

MAX_KIT_ENTRIES = 300
MAX_KIT_PARTS = 50
MAX_KIT_COUNT = 999
MAX_KIT_POINTS = 50_000
MAX_BALANCED = 500
MAX_OBJECTIVES = 8
MAX_PROSE = 20_000

"""The rules' tables as published, typed out apart from the data that the product reads."""

INSTRUMENTS = ("eye", "optics", "rangefinder-1m", "rangefinder-3m")
COLUMNS = ("clear", "sprinkling", "raining", "snowing", "foggy", "blizzard")
_ROWS = {
    "day": """3250/7500/15000/30000 1500/3250/7500/15000 750/1500/3250/7500
        500/750/1500/3250 250/500/750/1500 100/250/500/750""",
    "twilight": """1500/3250/7500/15000 750/1500/3250/7500 500/750/1500/3250
        250/500/750/1500 100/250/500/750 50/100/250/500""",
    "full": """750/1500/3250/7500 500/750/1500/3250 250/500/750/1500
        100/250/500/750 50/100/250/500 10/50/100/250""",
    "quarter": """500/750/1500/3250 250/500/750/1500 100/250/500/750
        50/100/250/500 10/50/100/250 0/10/50/100""",
    "none": """250/500/750/1500 100/250/500/750 50/100/250/500
        10/50/100/250 0/10/50/100 0/0/10/50""",
}
# (light or moon, column, instrument): metres
VISIBILITY = {
    (light, column, instrument): int(metres)
    for light, row in _ROWS.items()
    for column, cell in zip(COLUMNS, row.split(), strict=True)
    for instrument, metres in zip(INSTRUMENTS, cell.split("/"), strict=True)
}
MISPRINTS = {("day", "blizzard", "rangefinder-3m"): 250, ("twilight", "foggy", "rangefinder-3m"): 250}

CATEGORIES = {"normal": 5000, "A": 2500, "B": 1000, "C": 250}
# weather: category and chart column
WEATHER = {
    "clear": ("normal", "clear"),
    "overcast": ("A", "clear"),
    "haze": ("A", "sprinkling"),
    "dust": ("A", "sprinkling"),
    "light-rain": ("A", "sprinkling"),
    "heavy-rain": ("B", "raining"),
    "mist": ("B", "raining"),
    "light-snow": ("B", "snowing"),
    "heavy-snow": ("C", "snowing"),
    "fog": ("C", "foggy"),
    "sandstorm": ("C", "blizzard"),
    "blizzard": ("C", "blizzard"),
}

# obstacle's height: {higher unit's height: dead ground as a multiple of the distance to the obstacle}
DEAD_GROUND = {
    1: {2: 1, 3: 0.5, 4: 0.33, 5: 0.25, 6: 0.15},
    2: {3: 2, 4: 1, 5: 0.67, 6: 0.5},
    3: {4: 3, 5: 2.5, 6: 1},
    4: {5: 4, 6: 2},
    5: {6: 5},
}

# terrain: first shot and later shots
SHOT_PENALTIES = {"woods": (-10, 0), "forest": (-10, 0), "jungle": (-20, -10), "built-up": (0, 0)}

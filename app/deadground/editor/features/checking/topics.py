"""The pages of the check's panel, as the menu and the palette name them."""

from typing import NamedTuple

PANEL_TITLE = "Scenario check"


class Topic(NamedTuple):
    """`command` is its name in the menu, if that is not its title."""

    icon: str
    tip: str
    command: str = ""


TOPICS = {
    "Findings": Topic(
        "clipboard-check-outline", "Slips, unmet requirements and what is unfair", "Check scenario"
    ),
    "Requirements": Topic("flag-checkered", "Who must, or must not, see whom. Rechecked after each edit"),
    "Who sees whom": Topic("table-eye", "Every unit against every enemy"),
    "Fairness": Topic("scale-balance", "What the table gives each side"),
    "Attack": Topic(
        "sword-cross", "The attacker's approaches and the defender's posts", "Attack and defence"
    ),
    "Balance": Topic("arrow-all", "Moves of terrain that would make the map fair"),
    "Compare": Topic(
        "compare",
        "Which pairs and which ground change under other rules or conditions",
        "Compare rules or conditions",
    ),
    "Settings": Topic("tune", "Whom the ground is judged for, and when to warn", "Check settings"),
}

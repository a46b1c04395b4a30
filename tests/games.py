"""A small game whose contacts can be worked out by hand."""

from tests.boards import make_board

# It hides whatever is east of it and north of y = 1000 from Blue's post at (500, 1000).
WALL = {"id": "wall", "kind": "wall", "height": 50, "points": [[800, -10], [800, 1000]]}
POST = {"id": "post", "name": "Post", "side": "blue", "at": [500, 1000], "facing": 90, "noise": 0}


def game():
    """The scout is seen on turn 1, at (900, 1300), and is behind the wall before and after."""
    hidden = [1000, 600]
    scout = {"id": "scout", "name": "Scout", "side": "red", "at": hidden, "facing": 270, "noise": 0}
    turns = [
        {"moves": {"scout": {"at": [900, 1300]}}},
        {"moves": {"scout": {"at": hidden}, "post": {"at": [500, 950]}}},
        {},
    ]
    fields = {"name": "Wall", "rules": "signature", "terrain": [WALL], "units": [POST, scout], "turns": turns}
    return make_board(**{"sides": [{"id": "blue"}, {"id": "red"}], **fields})

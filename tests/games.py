"""A small game whose contacts can be worked out by hand, and a twin that Blue cannot tell from it."""

from tests.boards import box, make_board

# It hides whatever is east of it and north of y = 1000 from Blue's post at (500, 1000).
WALL = {"id": "wall", "kind": "wall", "height": 50, "points": [[800, -10], [800, 1000]]}
POST = {"id": "post", "name": "Post", "side": "blue", "at": [500, 1000], "facing": 90, "noise": 0}


def game(is_twin=False):
    """The scout is seen on turn 1, at (900, 1300), and is behind the wall before and after.

    The twin differs in where it hides, in a silent spy, in Red's plans and in what the referee has written.
    """
    hidden = [1300, 300] if is_twin else [1000, 600]
    scout = {"id": "scout", "name": "Scout", "side": "red", "at": hidden, "facing": 270, "noise": 0}
    turns = [
        {"moves": {"scout": {"at": [900, 1300]}}},
        {"moves": {"scout": {"at": hidden}, "post": {"at": [500, 950]}}},
        {},
    ]
    fields = {"name": "Wall", "rules": "signature", "terrain": [WALL], "units": [POST, scout], "turns": turns}
    if is_twin:
        spy = {"id": "spy", "name": "Spy", "side": "red", "group": "ring", "at": [1500, 200], "noise": 0}
        fields["units"] = [spy, POST, scout | {"notes": "Decoy"}, spy | {"id": "late", "arrives": 9}]
        fields["sides"] = [{"id": "blue"}, {"id": "red"}]
        fields["annotations"] = [{"kind": "text", "points": [[1500, 250]], "text": "The spy is here"}]
        fields["briefing"] = {"referee": "Watch the spy"}
        turns[0]["moves"]["scout"]["route"] = [[100, 1900]]
        turns[1] |= {"name": "Trap", "remove": ["spy"]}
        smoke = {"id": "screen", "kind": "smoke", "points": box(0, 1500, 100, 1600)}
        turns[2] |= {"moves": {"scout": {"at": [700, 1100]}}, "add": {"terrain": [smoke]}}
    return make_board(**{"sides": [{"id": "blue"}, {"id": "red"}], **fields})

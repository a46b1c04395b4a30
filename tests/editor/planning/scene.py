"""Two units with a wall between them, and a reader of the Contacts list."""

WALL = {"id": "wall", "kind": "wall", "height": 10, "points": [[1000, 800], [1000, 1200]]}
WEST = {"id": "west", "side": "blue", "at": [500, 1000]}
EAST = {"id": "east", "side": "red", "at": [1500, 1000]}


def rows(tree):
    groups = [tree.topLevelItem(index) for index in range(tree.topLevelItemCount())]
    return {group.text(0): [group.child(row) for row in range(group.childCount())] for group in groups}


def texts(row):
    return [row.text(column) for column in range(3)]

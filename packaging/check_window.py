"""Drags a unit in the real window on Windows, and saves: `python check_window.py SHOT.png [PROGRAM...]`.

With no program, the map is opened as a double click opens it. This takes over the mouse and the keyboard.
"""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from ctypes import wintypes
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from PIL import ImageGrab
from scipy import ndimage

assert sys.platform == "win32"

Found = TypeVar("Found")

EXAMPLE = Path(__file__).resolve().parents[1] / "maps/mill-ridge.dgmap"
UNIT = "panther"
# Nothing else on the screen has this colour.
MARK = (255, 0, 255)
PATIENCE_SECONDS = 90
DRAG_STEPS = 10
USUAL_DPI = 96
# Windows' own numbers.
BUTTON_DOWN = 0x2
BUTTON_UP = 0x4
KEY_UP = 0x2
CONTROL = 0x11
CLOSE = 0x10

user32 = ctypes.windll.user32


def wait_for(what: str, find: Callable[[], Found | None]) -> Found:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        if found := find():
            return found
        time.sleep(0.5)
    sys.exit(f"The window is faulty: waited in vain for {what}")


def write_marked_map(file: Path) -> None:
    board = json.loads(EXAMPLE.read_bytes())
    board["sides"].append({"id": "marked", "name": "Marked", "colour": "#" + bytes(MARK).hex()})
    unit_in(board)["side"] = "marked"
    file.write_text(json.dumps(board), encoding="utf-8")


def unit_in(board: Any) -> Any:
    return next(unit for unit in board["units"] if unit["id"] == UNIT)


def saved_place(file: Path) -> list[float]:
    return list(unit_in(json.loads(file.read_bytes()))["at"])


def editor_window() -> int | None:
    window: int = user32.GetForegroundWindow()
    title = ctypes.create_unicode_buffer(500)
    user32.GetWindowTextW(window, title, len(title))
    return window if title.value.endswith("– Deadground") else None


def unit_on_screen() -> tuple[int, int] | None:
    """The middle of the largest patch of the mark's colour."""
    is_marked = (np.abs(np.asarray(ImageGrab.grab().convert("RGB"), dtype=np.int16) - MARK) < 60).all(axis=2)
    patches, count = ndimage.label(ndimage.binary_dilation(is_marked, iterations=4))
    if not count:
        return None
    rows, columns = np.nonzero(patches == np.bincount(patches[is_marked]).argmax())
    return round(columns.mean()), round(rows.mean())


def check_fit(window: int) -> None:
    inside = wintypes.RECT()
    user32.GetClientRect(window, ctypes.byref(inside))
    if inside.right > user32.GetSystemMetrics(0) or inside.bottom > user32.GetSystemMetrics(1):
        sys.exit(f"The window is faulty: {inside.right} by {inside.bottom} pixels do not fit the screen")


def drag_right(pixels: int) -> None:
    """Leaves the button down, once the unit is drawn where the pointer is."""
    wait_for("the unit to be drawn", unit_on_screen)
    # The view is fitted to the window just after the first picture.
    time.sleep(3)
    x, y = wait_for("the unit to be drawn", unit_on_screen)
    user32.SetCursorPos(x, y)
    user32.mouse_event(BUTTON_DOWN, 0, 0, 0, 0)
    for step in range(1, DRAG_STEPS + 1):
        time.sleep(0.1)
        user32.SetCursorPos(x + pixels * step // DRAG_STEPS, y)

    def has_followed() -> bool:
        place = unit_on_screen()
        return place is not None and abs(place[0] - x - pixels) < pixels / 5

    wait_for("the unit to follow the pointer", has_followed)
    # For its view to be shaded.
    time.sleep(2)


def press_save() -> None:
    for key, way in ((CONTROL, 0), (ord("S"), 0), (ord("S"), KEY_UP), (CONTROL, KEY_UP)):
        user32.keybd_event(key, user32.MapVirtualKeyW(key, 0), way, 0)


def try_window(folder: Path, program: list[str], screenshot: Path) -> None:
    file = folder / "Mill Ridge ä.dgmap"
    write_marked_map(file)
    before = saved_place(file)
    os.environ["DEADGROUND_HOME"] = str(folder)
    if program:
        subprocess.Popen([*program, file])
    else:
        os.startfile(file)
    try:
        window = wait_for("it to open", editor_window)
        scaling = user32.GetDpiForWindow(window) / USUAL_DPI
        drag_right(round(60 * scaling))
    finally:
        ImageGrab.grab().save(screenshot)
    check_fit(window)
    user32.mouse_event(BUTTON_UP, 0, 0, 0, 0)
    press_save()
    wait_for("the move to be saved", lambda: saved_place(file)[0] > before[0])
    user32.PostMessageW(window, CLOSE, 0, 0)
    wait_for("it to close", lambda: not user32.IsWindow(window))
    for log in folder.glob("errors.log"):
        sys.exit(f"The window is faulty: {log.read_text(encoding='utf-8')}")
    print(f"At {scaling:.0%} scaling a unit was dragged from {before} to {saved_place(file)}, and saved.")


def main(screenshot: Path, program: list[str]) -> None:
    user32.SetProcessDPIAware()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try_window(Path(folder), program, screenshot)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])

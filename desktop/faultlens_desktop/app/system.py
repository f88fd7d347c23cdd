"""Saying what to install where Qt would only abort."""

import ctypes
import os
import sys

from faultlens.core.text import listed, tr

# Each library, and the Debian or Ubuntu package that holds it.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _what_linux_lacks() -> str | None:
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    needed = _ALWAYS | (_FOR_X11 if platform == "xcb" else {})
    if missing := {name: package for name, package in needed.items() if not _loads(name)}:
        return tr(
            "Qt needs system libraries that are not installed: {libraries}.\n"
            "On Debian or Ubuntu, run:\n    sudo apt-get install {packages}",
            libraries=listed(missing),
            packages=" ".join(missing.values()),
        )
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return tr("There is no display to open a window on. The faultlens command needs none.")
    return None


def is_under_wine() -> bool:
    if sys.platform == "win32":
        return hasattr(ctypes.windll.ntdll, "wine_get_version")
    return False


def what_qt_lacks() -> str | None:
    if sys.platform == "linux" and (lack := _what_linux_lacks()):
        return lack
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        mend = tr("Install the Microsoft Visual C++ Redistributable (x64).")
        cause = tr("Qt did not load: {cause}.", cause=error)
        return f"{cause} {mend}" if sys.platform == "win32" else cause
    return None

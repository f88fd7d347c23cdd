"""What setup leaves to the Python that it installs: NSIS has no xz, and cuts a long PATH short."""

import sys
import tarfile
from pathlib import Path

RUNTIME = Path(__file__).parent
_PROGRESS_BAR, _SET_POSITION, _FULL = 1004, 0x402, 30_000  # as NSIS's page has them


def path_with(path: str, folder: str, wanted: bool) -> str:
    entries = path.split(";") if path else []
    others = [entry for entry in entries if entry.rstrip("\\").casefold() != folder.casefold()]
    return ";".join(others + [folder] * wanted)


if sys.platform == "win32" and __name__ == "__main__":
    import ctypes
    import winreg

    def unpack(setup_window: int) -> None:
        windows = ctypes.windll.user32
        bar = windows.GetDlgItem(windows.FindWindowExW(setup_window, 0, "#32770", 0), _PROGRESS_BAR)
        packages = RUNTIME / "packages.tar.xz"
        size = packages.stat().st_size
        with packages.open("rb") as file, tarfile.open(fileobj=file, mode="r:xz") as archive:
            for count, member in enumerate(archive):
                archive.extract(member, RUNTIME, set_attrs=False, filter="fully_trusted")
                if bar and (count % 50 == 0 or member.size > 1e6):
                    windows.PostMessageW(bar, _SET_POSITION, _FULL * file.tell() // size, 0)
        packages.unlink()

    def edit_path(scope: str, wanted: bool) -> None:
        hive, name = {
            "CurrentUser": (winreg.HKEY_CURRENT_USER, "Environment"),
            "AllUsers": (
                winreg.HKEY_LOCAL_MACHINE,
                r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment",
            ),
        }[scope]
        with winreg.CreateKey(hive, name) as key:
            try:
                before, kind = winreg.QueryValueEx(key, "Path")
            except FileNotFoundError:
                before, kind = "", winreg.REG_EXPAND_SZ
            after = path_with(before, str(RUNTIME.parent), wanted)
            if after and after != before:
                winreg.SetValueEx(key, "Path", 0, kind, after)
            elif after != before:
                winreg.DeleteValue(key, "Path")

    if sys.argv[1] == "unpack":
        unpack(int(sys.argv[2]))
    else:
        edit_path(sys.argv[2], wanted=sys.argv[1] == "path-add")

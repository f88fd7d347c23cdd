"""The two systems that installers are built for."""

from dataclasses import dataclass

PYTHON = "3.11"
EXTRAS = ("mqtt",)
LINUX_HOME = "opt/faultlens"


@dataclass(frozen=True)
class Target:
    name: str
    conda_platform: str
    conda_packages: tuple[str, ...]  # of all that Python asks for, those that FaultLens needs
    uv_platform: str
    wheel_platforms: tuple[str, ...]
    standard_library: str

    @property
    def site_packages(self) -> str:
        return f"{self.standard_library}/site-packages"

    @property
    def pip_options(self) -> list[str]:
        platforms = [f"--platform={platform}" for platform in self.wheel_platforms]
        return ["--no-deps", "--only-binary=:all:", f"--python-version={PYTHON}", *platforms]


# pip comes whether asked for or not. Only its launcher for Windows is shipped.
_PYTHON = [
    "python",
    "bzip2",
    "libexpat",
    "libffi",
    "liblzma",
    "libsqlite",
    "libzlib",
    "openssl",
    "pip",
]

WINDOWS = Target(
    name="windows",
    conda_platform="win-64",
    conda_packages=(*_PYTHON, "vc14_runtime", "vcomp14", "ucrt"),  # ucrt is for Wine alone
    uv_platform="x86_64-pc-windows-msvc",
    wheel_platforms=("win_amd64",),
    standard_library="Lib",
)

# What Qt and PortAudio link to, less what every Debian system has.
SYSTEM_PACKAGES = [
    "libasound2",
    "libasound2-data",
    "libbrotli1",
    "libbsd0",
    "libdbus-1-3",
    "libegl1",
    "libexpat1",
    "libfontconfig1",
    "libfreetype6",
    "libgl1",
    "libglib2.0-0",
    "libglvnd0",
    "libglx0",
    "libjack-jackd2-0",
    "libpng16-16",
    "libportaudio2",
    "libwayland-client0",
    "libwayland-cursor0",
    "libx11-6",
    "libx11-xcb1",
    "libxau6",
    "libxcb-cursor0",
    "libxcb-icccm4",
    "libxcb-image0",
    "libxcb-keysyms1",
    "libxcb-randr0",
    "libxcb-render-util0",
    "libxcb-render0",
    "libxcb-shape0",
    "libxcb-shm0",
    "libxcb-sync1",
    "libxcb-util1",
    "libxcb-xfixes0",
    "libxcb-xkb1",
    "libxcb1",
    "libxdmcp6",
    "libxkbcommon-x11-0",
    "libxkbcommon0",
]

# Some wheels lack the licence texts of what is built into them. These carry those texts.
NOTICE_PACKAGES = "fonts-font-awesome", "libicu72", "libqt6core6", "libqt6svg6", "libportaudio2"
NOTICE_SOURCES = ("hdf5plugin",)

LINUX = Target(
    name="linux",
    conda_platform="linux-64",
    conda_packages=(*_PYTHON, "libuuid"),
    uv_platform="x86_64-manylinux_2_28",
    wheel_platforms=("manylinux2014_x86_64", *(f"manylinux_2_{n}_x86_64" for n in range(17, 29))),
    standard_library=f"lib/python{PYTHON}",
)

TARGETS = {target.name: target for target in (WINDOWS, LINUX)}

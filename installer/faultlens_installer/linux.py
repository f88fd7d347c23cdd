"""The .deb and the relocatable archive, which hold the same folder."""

import shutil
from pathlib import Path
from string import Template

from faultlens_installer.fetching import debian_packages_of
from faultlens_installer.packing import pack
from faultlens_installer.paperwork import publish, write_papers
from faultlens_installer.product import ICON, Product
from faultlens_installer.pruning import kept
from faultlens_installer.runtime import assemble_runtime, compile_modules
from faultlens_installer.targets import LINUX, LINUX_HOME
from faultlens_installer.workbench import (
    CACHE,
    SOURCES,
    emptied,
    files_under,
    link,
    place,
    require,
    run,
    stage,
)

_OWN = SOURCES / "linux"


def build_linux(product: Product, out: Path) -> tuple[Path, Path]:
    stem = out / f"faultlens-{product.version}-linux"
    deb, archive = out / f"faultlens_{product.version}_amd64.deb", Path(f"{stem}.tar.xz")
    with stage("Linux: files"):
        root = emptied(CACHE / "linux") / "root"
        tree = root / LINUX_HOME
        _assemble(product, tree)
    with stage("Linux: .deb"):
        _integrate(product, root)
        _write_deb(product, root, deb)
    with stage("Linux: archive and checksums"):
        for name in ("add-to-menu", "faultlens.desktop", "faultlens-monitor@.service"):
            shutil.copy(_OWN / name, tree)
        shutil.copy(product.packages / ICON, tree)
        pack(tree, "faultlens", archive)
        publish(tree, stem, (deb, archive))
    return deb, archive


def _assemble(product: Product, tree: Path) -> None:
    assemble_runtime(LINUX, product, tree / "runtime")
    shutil.copytree(_OWN / "bin", tree / "bin")
    packages = debian_packages_of("linux-deb")
    for library in kept(files_under(packages), "debian", "unused-debian"):
        name = Path(library).name  # a folder each, so that only the missing ones are used
        link((packages / library).resolve(), tree / "system" / name / name)
    shutil.copytree(packages / "libasound2-data/usr/share/alsa", tree / "system/alsa")
    shutil.copy(_OWN / "fonts.conf", tree / "system")
    _let_sounddevice_find_portaudio(tree / "runtime" / LINUX.site_packages)
    write_papers(LINUX, product, tree)


def _let_sounddevice_find_portaudio(packages: Path) -> None:
    """It asks ldconfig, which does not know the spare copy."""
    module, lookup = packages / "sounddevice.py", "_libname = _find_library(_libname)"
    source = module.read_text()
    require(source.count(lookup) == 1, "sounddevice now finds PortAudio in another way")
    place(module, source.replace(lookup, "_libname = 'libportaudio.so.2'"))
    (compiled,) = packages.glob("__pycache__/sounddevice.*.pyc")
    compiled.unlink()
    compile_modules(packages, [module.name])


def _integrate(product: Product, root: Path) -> None:
    for name, source in {
        "usr/share/applications/faultlens.desktop": _OWN / "faultlens.desktop",
        "usr/share/icons/hicolor/scalable/apps/faultlens.svg": product.packages / ICON,
        "lib/systemd/system/faultlens-monitor@.service": _OWN / "faultlens-monitor@.service",
    }.items():
        place(root / name, source.read_bytes())
    manual = f"runtime/{LINUX.site_packages}/faultlens_resources/manual"
    for name, inside in {
        "usr/bin/faultlens": "bin/faultlens",
        "usr/bin/faultlens-desktop": "bin/faultlens-desktop",
        "usr/share/doc/faultlens/copyright": "third-party-notices.txt",
        "usr/share/doc/faultlens/manual": manual,
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).symlink_to(f"/{LINUX_HOME}/{inside}")


def _write_deb(product: Product, root: Path, deb: Path) -> None:
    control = shutil.copytree(_OWN / "debian", root.with_name("control"))
    size_kb = run("du", "--summarize", "--apparent-size", "-k", root).split()[0]
    fields = Template((control / "control").read_text())
    place(control / "control", fields.substitute(version=product.version, size_kb=size_kb))
    members = [root.with_name(name) for name in ("debian-binary", "control.tar.xz", "data.tar.xz")]
    place(members[0], "2.0\n")
    pack(control, ".", members[1])
    pack(root, ".", members[2])
    deb.unlink(missing_ok=True)
    run("ar", "rcD", deb, *members)

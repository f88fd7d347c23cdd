"""A Python of its own with FaultLens in it, pruned and compiled, as hard links into the cache."""

from pathlib import Path

from faultlens_installer.fetching import python_of, wheels_of
from faultlens_installer.product import Product
from faultlens_installer.pruning import kept
from faultlens_installer.targets import LINUX, PYTHON, Target
from faultlens_installer.workbench import files_under, link, run

_TAG = f"cpython-{PYTHON.replace('.', '')}"


def assemble_runtime(target: Target, product: Product, runtime: Path) -> None:
    for root, folder, sections in (
        (python_of(target), runtime, ("python", "standard-library")),
        (wheels_of(target), runtime / target.site_packages, ("packages",)),
        (product.packages, runtime / target.site_packages, ()),
    ):
        files = kept((file for file in files_under(root) if "__pycache__" not in file), *sections)
        for file in files + compile_modules(root, files):
            # Windows looks for libraries beside python.exe.
            link(root / file, folder / file.removeprefix("Library/bin/"))


def compile_modules(root: Path, files: list[str]) -> list[str]:
    """An installation is read-only, and packing loses the dates that Python would check."""
    compiled = {
        file: str(Path(file).parent / "__pycache__" / f"{Path(file).stem}.{_TAG}.pyc")
        for file in files
        if file.endswith(".py")
    }
    if missing := [file for file, result in compiled.items() if not (root / result).exists()]:
        run(
            *(python_of(LINUX) / f"bin/python{PYTHON}", "-I", "-B", "-m", "compileall", "-q", "-f"),
            *("--invalidation-mode=unchecked-hash", "-i", "-"),
            input="\n".join(missing),
            cwd=root,
        )
    return list(compiled.values())

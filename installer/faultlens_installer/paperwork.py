"""The CycloneDX list, the licence notices and the checksums."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from faultlens_installer.components import Component, components_of
from faultlens_installer.product import Product
from faultlens_installer.targets import Target
from faultlens_installer.workbench import SOURCES, place, sha256

PAPERS = "components.cdx.json", "third-party-notices.txt"


def write_papers(target: Target, product: Product, tree: Path) -> None:
    components = components_of(target, product)
    place(tree / PAPERS[0], json.dumps(cyclonedx(product, components), indent=1))
    place(tree / PAPERS[1], notices(components))


def publish(tree: Path, stem: Path, installers: Sequence[Path]) -> None:
    """Puts the papers beside the installers, and the checksums of both."""
    copies = [Path(shutil.copy(tree / paper, f"{stem}-{paper}")) for paper in PAPERS]
    lines = (f"{sha256(file)}  {file.name}\n" for file in (*installers, *copies))
    place(Path(f"{stem}.sha256"), "".join(lines))


def cyclonedx(product: Product, components: Sequence[Component]) -> dict[str, object]:
    def entry(component: Component) -> dict[str, object]:
        fields = {
            "type": "library",
            "bom-ref": component.purl or component.name,
            "name": component.name,
            "version": component.version,
            "purl": component.purl,
            "hashes": component.sha256 and [{"alg": "SHA-256", "content": component.sha256}],
            "licenses": [{"expression": component.licence}],
        }
        return {name: value for name, value in fields.items() if value}

    own = {"type": "application", "bom-ref": "faultlens", "name": "FaultLens"}
    entries = list(map(entry, components))
    return {
        "bomFormat": "CycloneDX",
        "specVersion": "1.5",
        "version": 1,
        "metadata": {
            "component": own | {"version": product.version},
            "properties": [{"name": "faultlens:commit", "value": product.commit}],
        },
        "components": entries,
        "dependencies": [{"ref": "faultlens", "dependsOn": [each["bom-ref"] for each in entries]}],
    }


def notices(components: Sequence[Component]) -> str:
    def title(component: Component) -> str:
        return f"{component.name} {component.version}".strip() + f": {component.licence}"

    parts = [(SOURCES / "notices-preface.txt").read_text(), *map(title, components)]
    first_under: dict[str, str] = {}
    for component in components:
        parts.append(f"\n{'=' * 79}\n{title(component)}\n{'=' * 79}")
        for path in component.texts:
            text = path.read_text("utf-8", errors="replace").strip()
            label = "/".join(path.parts[-2:])
            earlier = first_under.get(text)
            parts.append(f"\n--- {label} ---\n\n{f'As {earlier}.' if earlier else text}")
            first_under.setdefault(text, f"{label} under {component.name}")
    return "\n".join(parts) + "\n"

"""Builds the offline installers into dist/, and checks them. See docs/installing.md."""

import sys
from argparse import ArgumentParser

from faultlens_installer.checks.whole import TRIALS, check
from faultlens_installer.linux import build_linux
from faultlens_installer.locking import lock
from faultlens_installer.product import build_product
from faultlens_installer.windows import build_windows
from faultlens_installer.workbench import DIST, BuildError, stage


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("windows", "linux", "check", "lock"))
    parser.add_argument("--commit", default="HEAD", help="the product's (default: HEAD)")
    parser.add_argument("--only", nargs="+", choices=TRIALS, default=TRIALS, help="for check")
    options = parser.parse_args()
    if options.action == "lock":
        return lock()
    DIST.mkdir(exist_ok=True)
    product = build_product(options.commit)
    print(f"FaultLens {product.version}, commit {product.commit[:10]}", flush=True)
    if options.action == "check":
        return check(product, options.only)
    build = build_windows if options.action == "windows" else build_linux
    for file in build(product, DIST):
        print(f"{file.stat().st_size / 1e6:6.1f} MB {file}")
    return None


if __name__ == "__main__":
    try:
        with stage("in all"):
            main()
    except BuildError as error:
        sys.exit(str(error))

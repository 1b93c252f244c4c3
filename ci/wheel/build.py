"""Packs the program and its libraries into a wheel. Run it with the Python of build/wheel-tools."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
NAME = "ovos_conform"
GLIB = "libglib-2.0.so.0"
COMMON_LICENCES = Path("/usr/share/common-licenses")
BUNDLED = """The libraries in ovos_conform.libs/ are those of {system}, changed only in their names and search paths.
Each is linked dynamically, so you can replace it. `apt-get source SOURCE=VERSION` there fetches its source.
Its notice is bundled/SOURCE.txt, and the texts that the notices cite are in common-licenses/.

LIBRARY SOURCE=VERSION
{rows}
"""


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_metadata(info: Path, version: str) -> None:
    files = sorted(path.relative_to(info / "licenses") for path in info.glob("licenses/**/*") if path.is_file())
    lines = "\n".join(f"License-File: {file}" for file in files)
    write(info / "METADATA", (HERE / "METADATA").read_text().format(version=version, licence_files=lines))


def lay_out(program: Path, version: str, tree: Path) -> None:
    info = tree / f"{NAME}-{version}.dist-info"
    tag = "py3-none-" + sysconfig.get_platform().replace("-", "_")
    write(info / "WHEEL", f"Wheel-Version: 1.0\nGenerator: ovos-conform\nRoot-Is-Purelib: false\nTag: {tag}\n")
    write(info / "entry_points.txt", f"[console_scripts]\novos-conform = {NAME}:main\n")
    write(info / "licenses/LICENSE", (HERE.parent.parent / "LICENSE").read_text())
    write_metadata(info, version)
    write(tree / NAME / "__init__.py", (HERE / f"{NAME}.py").read_text())
    output_of("strip", "-o", tree / NAME / "ovos-conform", program)


def pack(tree: Path, folder: Path) -> Path:
    folder.mkdir()
    output_of("wheel", "pack", "-d", folder, tree)
    return next(folder.iterdir())


def bundle(tree: Path, libraries: dict[str, Path], work: Path) -> Path:
    """A tree with the libraries too, tagged with the oldest glibc that they all run on."""
    # manylinux counts on the system's GLib, which may be missing or too old. Under another name it is bundled.
    alias = work / "libconform-glib.so.0"
    alias.symlink_to(libraries[GLIB])
    output_of("patchelf", "--replace-needed", GLIB, alias.name, tree / NAME / "ovos-conform")
    os.environ["AUDITWHEEL_LD_LIBRARY_PATH"] = str(work)
    output_of("auditwheel", "repair", "-z0", "-w", work / "repaired", pack(tree, work / "bare"))
    output_of("wheel", "unpack", "-d", work / "unpacked", next(work.glob("repaired/*.whl")))
    return next(work.glob("unpacked/*"))


def packages_of(libraries: list[Path]) -> dict[str, str]:
    """By the file's name, since dpkg may know a file of /usr/lib as one of /lib."""
    found = output_of("dpkg-query", "-S", *(f"*/{path.parent.name}/{path.name}" for path in libraries))
    return {name: package for package, name in re.findall(r"^(\S+): .*/(.+)$", found, re.M)}


def add_notices(tree: Path, libraries: dict[str, Path], licences: Path) -> None:
    by_name = {path.name: path for path in libraries.values()}
    originals = {
        copy.name: by_name[re.sub(r"-[0-9a-f]{8}\.", ".", copy.name)] for copy in sorted(tree.glob(f"{NAME}.libs/*"))
    }
    packages = packages_of(list(originals.values()))
    rows = []
    for name, original in originals.items():
        package = packages[original.name]
        source = output_of("dpkg-query", "-W", "-f", "${source:Package}=${source:Version}", package)
        rows.append(f"{name} {source}")
        notice = Path("/usr/share/doc", package.partition(":")[0], "copyright").read_text(encoding="utf-8")
        write(licences / f"bundled/{source.partition('=')[0]}.txt", notice)
        for common in COMMON_LICENCES.iterdir():
            if re.search(rf"{re.escape(str(common))}(?![-.]\d)", notice):
                write(licences / "common-licenses" / common.name, common.read_text(encoding="utf-8"))
    system = re.findall(r'^PRETTY_NAME="(.*)"', Path("/etc/os-release").read_text(), re.M)[0]
    write(licences / "BUNDLED.txt", BUNDLED.format(system=system, rows="\n".join(rows)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path, help="gets the wheel, in place of any earlier one")
    arguments = parser.parse_args()
    if not shutil.which("dpkg-query"):
        sys.exit("The wheel takes its libraries' licence notices from dpkg: build it on Debian or Ubuntu.")
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    program = arguments.program.resolve()
    version = output_of(program, "--version").split()[1]
    libraries = {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (/\S+)", output_of("ldd", program))}
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        lay_out(program, version, work / "tree")
        tree = bundle(work / "tree", libraries, work)
        info = next(tree.glob("*.dist-info"))
        add_notices(tree, libraries, info / "licenses")
        write_metadata(info, version)
        wheel = pack(tree, work / "done")
        for earlier in arguments.folder.glob(f"{NAME}-*.whl"):
            earlier.unlink()
        print(shutil.move(wheel, arguments.folder / wheel.name))


if __name__ == "__main__":
    main()

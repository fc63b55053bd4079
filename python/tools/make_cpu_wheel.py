"""Builds the wheel `fogbank-cpu`: lavapipe and the Vulkan loader from conda-forge, for a Linux machine with no Vulkan.

Usage: python python/tools/make_cpu_wheel.py [FOLDER]. It needs micromamba and `pip install wheel`.
"""

import json
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PACKAGES = ["mesa-lavapipe", "libvulkan-loader", "patchelf"]
# `fogbank/__init__.py` looks for these two names.
ENTRY_POINTS = {"libvulkan.so.1": "loader.so", "libvulkan_lvp.so": "driver.so"}
MAX_BYTES = 100_000_000


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def copy_libraries(prefix: Path, package: Path) -> set[Path]:
    """Copies the two libraries and all that they need but glibc, and returns their originals.

    Each gets a name of its own. Otherwise a process that has already loaded the system's libstdc++ would use that one.
    """
    patchelf, copied, waiting = prefix / "bin/patchelf", set(), set(ENTRY_POINTS)

    def renamed(name: str) -> str:
        return ENTRY_POINTS.get(name, name.replace(".so", "-fogbank.so", 1))

    while waiting:
        name = waiting.pop()
        original, copy = (prefix / "lib" / name).resolve(), package / renamed(name)
        shutil.copyfile(original, copy)
        copied.add(original)
        needed = [it for it in run(patchelf, "--print-needed", original).split() if (prefix / "lib" / it).exists()]
        waiting.update(it for it in needed if not (package / renamed(it)).exists())
        run(
            patchelf,
            *(word for it in needed for word in ["--replace-needed", it, renamed(it)]),
            "--set-soname",
            copy.name,
            copy,
        )
        run(patchelf, "--set-rpath", "$ORIGIN", copy)
    return copied


def copy_licences(prefix: Path, libraries: set[Path], folder: Path) -> tuple[list[str], tuple[int, ...]]:
    """Returns a line for each package that a library came from, and the oldest glibc that they all run on."""
    lines, glibc = [], (2, 17)
    for path in sorted((prefix / "conda-meta").glob("*.json")):
        record = json.loads(path.read_text())
        if libraries.isdisjoint(prefix / file for file in record["files"]):
            continue
        texts = [*Path(record["extracted_package_dir"], "info/licenses").rglob("*")]
        texts += [prefix / file for file in record["files"] if file.startswith("share/licenses/")]
        if not any(text.is_file() for text in texts):
            sys.exit(f"{record['name']} has no licence file")
        (folder / record["name"]).mkdir(parents=True)
        for number, text in enumerate(filter(Path.is_file, texts), 1):
            shutil.copyfile(text, folder / record["name"] / f"{number}-{text.name}")
        lines.append(f"- {record['name']} {record['version']} ({record['build']}): {record['license']}")
        for major, minor in re.findall(r"__glibc >=(\d+)\.(\d+)", " ".join(record["depends"])):
            glibc = max(glibc, (int(major), int(minor)))
    return lines, glibc


def main(destination: str = "dist") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        prefix, root = Path(scratch, "conda").resolve(), Path(scratch, "wheel")
        run("micromamba", "create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge", *PACKAGES)
        version = json.loads(next((prefix / "conda-meta").glob("mesa-lavapipe-*.json")).read_text())["version"]
        package, about = root / "fogbank_cpu", root / f"fogbank_cpu-{version}.dist-info"
        package.mkdir(parents=True)
        (package / "__init__.py").write_text('"""A Vulkan driver for the CPU, which fogbank finds by itself."""\n')
        sources, glibc = copy_licences(prefix, copy_libraries(prefix, package), about / "licenses")
        (about / "METADATA").write_text(
            f"Metadata-Version: 2.1\nName: fogbank-cpu\nVersion: {version}\n"
            "Summary: Mesa's lavapipe and the Vulkan loader, for fogbank on a machine with no Vulkan\n\n"
            "These are conda-forge's builds, with other file names. Their licences are in this wheel.\n\n"
            + "\n".join(sources)
            + "\n"
        )
        tag = f"py3-none-manylinux_{glibc[0]}_{glibc[1]}_{platform.machine()}"
        (about / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: fogbank\nRoot-Is-Purelib: false\nTag: {tag}\n")
        Path(destination).mkdir(parents=True, exist_ok=True)
        run(sys.executable, "-m", "wheel", "pack", root, "--dest-dir", destination)
    wheel = Path(destination, f"fogbank_cpu-{version}-{tag}.whl")
    if wheel.stat().st_size > MAX_BYTES:
        sys.exit(f"{wheel} is larger than {MAX_BYTES} bytes")
    print(wheel)


if __name__ == "__main__":
    main(*sys.argv[1:])

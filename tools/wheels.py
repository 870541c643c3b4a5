"""Builds wheels from the sdist, and tests each in a new environment of its platform.

It runs on Linux x86-64. docs/internals/releases.md says what it needs.
"""

import argparse
import itertools
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
from dataclasses import dataclass
from pathlib import Path

import ziglang

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build" / "wheels"
SOURCE = WORK / "source"
GENERATED = WORK / "generated"
OUTPUT = ROOT / "wheelhouse"
ZIG = Path(ziglang.__file__).with_name("zig")
# NumPy 2 needs more of the C library than Wine has, so Microsoft's is used, which comes with this
# Python. Wine's WMI would crash `platform.system()`, and its menu builder litters the desktop.
WINE_SETTINGS = ["WINEDEBUG=-all", "WINEDLLOVERRIDES=ucrtbase=n,b;wbemprox,winemenubuilder.exe="]


@dataclass(frozen=True)
class Platform:
    """One platform, as each tool spells it."""

    python: str
    conda: str
    zig: str
    uv: str
    tag: str
    backends: tuple[str, ...]  # slowest first
    programs: tuple[str, ...] = ()


X86, ARM = ("portable", "sse2", "avx2"), ("portable", "neon")
PLATFORMS = {
    "linux": Platform(
        "linux-x86_64", "linux-64", "x86_64-linux-gnu.2.17", "x86_64-manylinux_2_28",
        "manylinux_2_17_x86_64", X86,
    ),
    "arm64": Platform(
        "linux-aarch64", "linux-aarch64", "aarch64-linux-gnu.2.17", "aarch64-manylinux_2_28",
        "manylinux_2_17_aarch64", ARM, ("qemu-aarch64",),
    ),
    "windows": Platform(
        "win-amd64", "win-64", "x86_64-windows-gnu", "x86_64-pc-windows-msvc",
        "win_amd64", X86, ("wine",),
    ),
}  # fmt: skip


def run(*words: object, cwd: Path = SOURCE, **variables: str) -> None:
    """Every stream is a pipe, since Python under Wine cannot use a Unix file as one."""
    with subprocess.Popen(
        list(map(str, words)),
        cwd=cwd,
        env=os.environ | variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        process.stdin.close()
        while output := process.stdout.read1():
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    if process.returncode:
        sys.exit(f"failed with status {process.returncode}: {shlex.join(process.args)}")


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def unpack_sdist() -> None:
    """Building from the sdist shows that it holds all that a build needs."""
    folder = emptied(WORK / "sdist")
    # A list of files from an earlier build would hide a gap in MANIFEST.in.
    commands = ["egg_info", "--egg-base", folder, "sdist", "--dist-dir", folder]
    run(sys.executable, "setup.py", "--quiet", *commands, cwd=ROOT)
    (sdist,) = folder.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        archive.extractall(folder, filter="data")
    (folder / sdist.name.removesuffix(".tar.gz")).replace(emptied(SOURCE))


class Target:
    """A new installation of one Python version, such as 3.13 or 3.14t, on one platform."""

    def __init__(self, name: str, version: str) -> None:
        self.name, self.platform, self.version = name, PLATFORMS[name], version
        self.release, self.abi = version.removesuffix("t"), version.replace(".", "")
        self.folder = emptied(WORK / f"{name}-{version}")
        self.prefix = prefix = self.folder / "python"
        run(
            *["micromamba", "create", "--quiet", "--yes", "--prefix", prefix],
            *["--override-channels", "--channel", "conda-forge", "--platform", self.platform.conda],
            f"python={self.release}",
            f"python_abi=*=*_cp{self.abi}",
            MAMBA_ADD_PIP_AS_PYTHON_DEPENDENCY="false",
        )
        if name == "windows":
            self.suffix = f".cp{self.abi}-win_amd64.pyd"
            self.compile_flags = f"-I{prefix}/include -DMS_WIN64="
            # Left to itself, the linker would put an import library beside each module.
            unused = f"-Wl,--out-implib,{self.folder}/unused.lib"
            # Naming the C library gets its memcpy and log, where Zig would link its own.
            self.link_flags = f"{prefix}/libs/python{self.abi}.lib {prefix}/ucrtbase.dll {unused}"
            self.site = prefix / "Lib/site-packages"
            wine = ["env", f"WINEPREFIX={WORK}/wine", *WINE_SETTINGS, "wine"]
            run(*wine, "winecfg", "-v", "win10")
            self.python = [*wine, prefix / "python.exe"]
            self.command = [*wine, prefix / "Scripts/fastmines.exe"]
        else:
            self.suffix = f".cpython-{self.abi}-{self.platform.zig.partition('.')[0]}.so"
            self.compile_flags, self.link_flags = f"-I{prefix}/include/python{version}", ""
            self.site = prefix / f"lib/python{version}/site-packages"
            self.python, self.command = [prefix / "bin/python"], [prefix / "bin/fastmines"]
        if name == "arm64":
            # The script gives its own name to Python, so that child processes are emulated too.
            script = prefix / "bin/emulated-python"
            qemu = 'qemu-aarch64 -L /usr/aarch64-linux-gnu -0 "$0"'
            script.write_text(f'#!/bin/sh\nexec {qemu} "${{0%/*}}/python" "$@"\n')
            script.chmod(0o755)
            self.python = [script]

    def build(self, backends: list[str]) -> Path:
        compiler = f"{ZIG} cc -target {self.platform.zig}"
        builds = ["baseline" if name in ("sse2", "neon") else name for name in backends]
        # The generated C serves every platform, and the next run. Nothing else is left to reuse.
        GENERATED.mkdir(exist_ok=True)
        (emptied(SOURCE / "build") / "cython").symlink_to(GENERATED)
        run(
            *[sys.executable, "-m", "build", "--wheel", "--no-isolation", "--quiet"],
            *["--outdir", self.folder],
            CC=compiler,
            CFLAGS=f"{self.compile_flags} -DNDEBUG -fwrapv",
            LDSHARED=f"{compiler} -shared -O2 -s {self.link_flags}",
            FASTMINES_BUILDS=" ".join(builds),
            SETUPTOOLS_EXT_SUFFIX=self.suffix,
            _PYTHON_HOST_PLATFORM=self.platform.python,
        )
        tags = [f"--python-tag=cp{self.abi.removesuffix('t')}", f"--abi-tag=cp{self.abi}"]
        run(sys.executable, "-m", "wheel", "tags", "--remove", *tags, *self.folder.glob("*.whl"))
        (wheel,) = self.folder.glob("*.whl")
        if self.name != "windows":
            audited = self.folder / "audited"
            options = ["--plat", "auto", "--patcher", "none"]
            run(sys.executable, "-m", "auditwheel", "repair", *options, "-w", audited, wheel)
            (wheel,) = audited.glob("*.whl")
        if self.platform.tag not in wheel.name:
            sys.exit(f"{wheel.name} is not fit for {self.platform.tag}")
        return wheel

    def add_packages(self, *requirements: object) -> None:
        # uv learns that a Python is free-threaded only by running it, which it cannot emulate.
        python = self.python[0] if self.name == "linux" else sys.executable
        run(
            *[sys.executable, "-m", "uv", "pip", "install", "--quiet", "--only-binary", ":all:"],
            *["--python", python, "--python-platform", self.platform.uv],
            *["--python-version", self.release, "--target", self.site, *requirements],
        )

    def check(self, wheel: Path, backends: list[str]) -> None:
        """The platform's own pip judges the wheel, which then runs without any extra."""
        self.add_packages("--requirements", "pyproject.toml", "pip", "pytest")
        options = ["--quiet", "--no-index", "--no-compile", "--no-warn-script-location"]
        run(*self.python, "-m", "pip", "install", *options, "--root-user-action=ignore", wheel)
        run(*self.command, "reveal", "examples/board.json", 4, 0)
        run(*self.python, "tools/check_wheel.py", *backends)

    def test(self, arguments: list[str]) -> None:
        self.add_packages("--requirements", "pyproject.toml", "--all-extras", "playwright")
        run(*self.python, "-m", "pytest", "-q", *arguments)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platforms", nargs="+", choices=PLATFORMS, default=list(PLATFORMS))
    parser.add_argument(
        "--pythons",
        nargs="+",
        metavar="VERSION",
        default=[sysconfig.get_python_version()],
        help="such as 3.13, or 3.14t for linux; default: this Python's",
    )
    parser.add_argument(
        "--backends",
        nargs="+",
        choices=sorted({*X86, *ARM}),
        help="build only these, for a quick check; the wheels are not kept",
    )
    parser.add_argument(
        "--pytest",
        nargs=argparse.REMAINDER,
        help="also install the extras, and run pytest with the remaining arguments",
    )
    arguments = parser.parse_args()
    for name in arguments.platforms:
        if arguments.backends and not set(arguments.backends) & set(PLATFORMS[name].backends):
            parser.error(f"{name} has only the back ends {', '.join(PLATFORMS[name].backends)}")
        if name != "linux" and any(version.endswith("t") for version in arguments.pythons):
            parser.error(f"a free-threaded wheel for {name} cannot be checked here")
        for program in ["micromamba", *PLATFORMS[name].programs]:
            if not shutil.which(program):
                parser.error(f"{name} needs {program}: see docs/internals/releases.md")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    # Without cached bytecode, each of the many emulated starts would take several times as long.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    unpack_sdist()
    for name, version in itertools.product(arguments.platforms, arguments.pythons):
        print(f"\n--- {name}, Python {version}", flush=True)
        target = Target(name, version)
        offered = target.platform.backends
        backends = [backend for backend in offered if backend in (arguments.backends or offered)]
        wheel = target.build(backends)
        target.check(wheel, backends)
        if arguments.pytest is not None:
            target.test(arguments.pytest)
        if not arguments.backends:
            OUTPUT.mkdir(exist_ok=True)
            print("Made", shutil.copy(wheel, OUTPUT), flush=True)


if __name__ == "__main__":
    main()

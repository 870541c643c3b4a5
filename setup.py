"""Builds the kernel once for each instruction set that the target platform may offer."""

import copy
import gc
import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

KERNEL = Path("src/fastmines/_kernel")
PACKAGE = "fastmines._kernel"
GENERATED = "build/cython"
CHECKED = os.environ.get("FASTMINES_CHECKED") == "1"

# One build of these serves every back end: they hold no vector, and no hot loop over bits.
BUILT_ONCE = {
    "base": ["*"],
    "reveal": ["callers_grid", "counts", "grids", "misnaming", "twins"],
    "solver": ["census", "estimate", "sweeps"],
    "strategy": [
        "choice",
        "deep",
        "forced_guess",
        "openings",
        "outlook",
        "shared_risk",
        "two_moves",
    ],
    "clicks": ["chords", "fewest", "floors", "order"],
    "play": ["dealer"],
    "analysis": ["*"],
    "agents": ["given"],
    "text": ["*"],
}

# Contraction is off so that every CPU rounds alike, and so picks the same cell.
GNU_FLAGS = {
    "all": ["-ffp-contract=off", *(["-O1", "-g"] if CHECKED else ["-O3", "-g0"])],
    "shared": [] if CHECKED else ["-O2"],  # -O3 would only take longer
    "portable": ["-DFASTMINES_PORTABLE"],
    "avx2": ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"],
}
MSVC_FLAGS = {
    "all": ["/fp:precise", "/FIno_contraction.h", "/O2"],
    "portable": ["/DFASTMINES_PORTABLE"],
    "avx2": ["/arch:AVX2"],
}


def builds() -> list[str]:
    """The baseline and the other back ends. `_kernel/__init__.py` picks one when it is imported."""
    # A universal2 Python names no one CPU, and on any Mac ARCHFLAGS has the last word.
    target = os.environ.get("ARCHFLAGS") or sysconfig.get_platform()
    has_x86_64 = any(name in target for name in ("x86_64", "amd64", "universal2"))
    offered = ["baseline", "portable", *["avx2"] * has_x86_64]
    wanted = os.environ.get("FASTMINES_BUILDS", " ".join(offered)).split()
    if unknown := set(wanted) - set(offered):
        raise SystemExit(f"FASTMINES_BUILDS names {min(unknown)}, but here there are {offered}")
    return wanted


def kernel_extensions() -> list[Extension]:
    include = KERNEL / "include"
    headers = [path.as_posix() for path in include.glob("*.h")]
    extensions = []
    for source in sorted(KERNEL.glob("*/*.pyx")):
        folder, generated = source.parent.name, Path(GENERATED, source).with_suffix(".c")
        is_shared = bool({"*", source.stem} & set(BUILT_ONCE.get(folder, [])))
        for build in ["shared"] * bool(builds()) if is_shared else builds():
            package = PACKAGE if build == "shared" else f"{PACKAGE}.{build}"
            name = f"{package}.{folder}.{source.stem}"
            extension = Extension(name, [generated.as_posix()], [str(include)], depends=headers)
            extension.build = build
            extensions.append(extension)
    return extensions


def generate_c() -> None:
    gc.disable()  # it would find little, and take a tenth of the time
    cythonize(
        f"{KERNEL.as_posix()}/*/*.pyx",
        build_dir=GENERATED,
        include_path=["src"],
        # Where processes are spawned, each would run this file again.
        nthreads=os.cpu_count() if sys.platform == "linux" and sys.version_info < (3, 14) else 0,
        # Bounds checks stay on: hot loops use pointers, and the lists that are indexed are the
        # caller's, which may shrink at any time. After a change here, delete the build folder.
        compiler_directives={
            "language_level": 3,
            "cdivision": True,
            "auto_pickle": False,
            # docs/internals/kernel.md has the rules that keep this true.
            "freethreading_compatible": True,
            # Function objects with signatures are a third of a module's compile time, so only the
            # modules with public functions ask for them.
            "binding": False,
        },
    )


class BuildKernel(build_ext):
    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()

    def run(self) -> None:
        if self.extensions:
            generate_c()
        super().run()

    def build_extension(self, ext: Extension) -> None:
        flags = MSVC_FLAGS if self.compiler.compiler_type == "msvc" else GNU_FLAGS
        own = flags.get(ext.build, [])
        if sys.platform == "darwin" and ext.build == "avx2":  # a universal build has ARM code too
            own = [word for flag in own for word in ("-Xarch_x86_64", flag)]
        ext.extra_compile_args = flags["all"] + own
        # The builds of a module share a C file, and would otherwise share an object file too.
        builder = copy.copy(self)
        builder.build_temp = os.path.join(self.build_temp, ext.build)
        build_ext.build_extension(builder, ext)

    def copy_extensions_to_source(self) -> None:
        for extension in self.extensions:
            *package, folder, module = extension.name.split(".")
            Path("src", *package, folder).mkdir(parents=True, exist_ok=True)
            if extension.build == "shared":  # a back end's own older build would come first
                for stale in KERNEL.glob(f"*/{folder}/{module}.*"):
                    stale.unlink()
        super().copy_extensions_to_source()


setup(ext_modules=kernel_extensions(), cmdclass={"build_ext": BuildKernel})

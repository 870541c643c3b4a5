import subprocess

import pytest

from tests.support import ROOT, need_program


def checksums(folder, compiler, flags, emulator=()):
    program, include = folder / "primitives", ROOT / "src/fastmines/_kernel/include"
    options = ["-O2", "-std=c11", "-Wall", "-Werror", f"-I{include}", *flags]
    subprocess.run(
        [compiler, *options, ROOT / "tests/kernel/bits/primitives.c", "-o", program], check=True
    )
    return subprocess.check_output([*emulator, program], text=True).splitlines()


@pytest.mark.slow
def test_neon_primitives_equal_the_plain_ones(tmp_path):
    compiler, emulator = need_program("aarch64-linux-gnu-gcc"), need_program("qemu-aarch64")
    plain = checksums(tmp_path, need_program("cc"), ["-DFASTMINES_PORTABLE"])
    neon = checksums(tmp_path, compiler, ["-static"], [emulator])
    assert (plain[0], neon[0]) == ("portable", "neon")
    assert neon[1:] == plain[1:]

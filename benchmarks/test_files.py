import contextlib
import tracemalloc

import numpy as np
import pytest

import fastmines
from benchmarks.jobs import Job
from fastmines import Spec
from fastmines._cli import main


@pytest.mark.parametrize("suffix", ["txt", "uva", "link", "json"])
def test_reading_is_linear(compare, report, tmp_path, suffix):
    jobs, peaks = [], []
    for count in (100_000, 10_000):
        path = tmp_path / f"{count}.{suffix}"
        fastmines.write_layouts(path, fastmines.deal("beginner", count, seed=1))
        jobs.append(Job(lambda path=path: fastmines.read_layouts(path), count))
        tracemalloc.start()
        jobs[-1].run()
        peaks.append(tracemalloc.get_traced_memory()[1] / count)
        tracemalloc.stop()
    work = f"read_layouts, 100,000 as .{suffix}"
    report(work, f"{peaks[0]:,.0f} bytes a layout at the peak, and {peaks[1]:,.0f} for 10,000")
    compare(work, jobs[0], {"10,000": jobs[1]}, within=1.5, rounds=1)
    assert peaks[0] < 1.5 * peaks[1]


@pytest.mark.parametrize("dtype", ["bool", "int8", "int64", "float32"])
@pytest.mark.parametrize("preset", ["beginner", "expert"])
def test_a_stack_reads_nearly_as_fast_as_numpy_loads_it(compare, tmp_path, preset, dtype):
    count = 100_000 if preset == "beginner" or dtype == "bool" else 20_000
    np.save(path := tmp_path / "stack.npy", fastmines.deal(preset, count, seed=1).astype(dtype))
    compare(
        f"read_layouts, {count:,} {preset} as .npy of {dtype}",
        Job(lambda: fastmines.read_layouts(path), count),
        {"list(np.load(path))": Job(lambda: list(np.load(path)), count)},
        within=5,
        rounds=5,
    )


def test_a_stack_is_written_nearly_as_fast_as_numpy_saves_it(compare, tmp_path):
    """Ours waits for the disk and replaces the file at once, which `np.save` does not."""
    stack = fastmines.deal("expert", 100_000, seed=1)
    compare(
        "write_layouts, 100,000 expert as .npy",
        Job(lambda: fastmines.write_layouts(tmp_path / "ours.npy", stack), len(stack)),
        {"np.save": Job(lambda: np.save(tmp_path / "theirs.npy", stack), len(stack))},
        within=4,
        rounds=7,
    )


@pytest.mark.parametrize("preset", ["beginner", "expert"])
def test_plain_text_reads_nearly_as_fast_as_it_is_split(compare, tmp_path, preset):
    stack = fastmines.deal(preset, 20_000, seed=1)
    fastmines.write_layouts(path := tmp_path / "layouts.txt", stack)

    def split():
        cells = np.frombuffer(b"".join(path.read_bytes().split()), np.uint8)
        return list((cells == ord("*")).reshape(stack.shape))

    assert np.array_equal(split(), stack)
    compare(
        f"read_layouts, 20,000 {preset} as .txt",
        Job(lambda: fastmines.read_layouts(path), len(stack)),
        {"split and np.frombuffer": Job(split, len(stack))},
        within=4,
        rounds=7,
    )


@pytest.fixture(scope="module")
def large_counts():
    """With -1 for a mine."""
    layout = fastmines.deal(Spec(1000, 1000, 150_000), seed=1)
    return np.where(layout, -1, fastmines.count_adjacent(layout))


@pytest.mark.parametrize("dtype", ["int8", "int64"])
def test_a_large_position_reads_from_npy(compare, tmp_path, large_counts, dtype):
    is_hidden = np.random.default_rng(1).random(large_counts.shape) < 0.4
    np.save(path := tmp_path / "view.npy", np.where(is_hidden, -1, large_counts).astype(dtype))
    compare(
        f"read_position, 1000×1000 as .npy of {dtype}",
        Job(lambda: fastmines.read_position(path, 150_000), large_counts.size),
        {"np.load": Job(lambda: np.load(path), large_counts.size)},
        within=30,
    )


@pytest.mark.parametrize("delimiter", [" ", ","])
def test_a_large_grid_of_counts_reads_from_text(compare, tmp_path, large_counts, delimiter):
    np.savetxt(path := tmp_path / "counts.txt", large_counts, "%d", delimiter)
    compare(
        f"read_layouts, 1000×1000 counts parted by {delimiter!r}",
        Job(lambda: fastmines.read_layouts(path), large_counts.size),
        {"np.loadtxt": Job(lambda: np.loadtxt(path, np.int8, delimiter=delimiter), 10**6)},
        within=4,
        rounds=7,
    )


@pytest.fixture(scope="module")
def many():
    return fastmines.deal(Spec(24, 30, 148), 100_000, seed=1)


def running(output, *arguments):
    def run():
        with open(output, "w") as file, contextlib.redirect_stdout(file):
            assert main(list(map(str, arguments))) == 0

    return run


def count_in_bulk(stack):
    count, rows, cols = stack.shape
    text = np.full((count, rows, cols + 1), ord("\n"), np.int8)
    text[..., :cols] = np.where(stack, ord("*"), fastmines.count_adjacent(stack) + ord("0"))
    return text.data


def measure_in_bulk(stack):
    columns = [*fastmines.measure(stack), fastmines.zini(stack)]
    rows = np.column_stack(columns).tolist()
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


@pytest.mark.parametrize("suffix", ["npy", "txt"])
@pytest.mark.parametrize(
    ("command", "in_bulk"), [("count", count_in_bulk), ("measure --csv", measure_in_bulk)]
)
def test_a_command_keeps_up_with_the_library(compare, tmp_path, many, suffix, command, in_bulk):
    fastmines.write_layouts(path := tmp_path / f"layouts.{suffix}", many)
    library = Job(lambda: (tmp_path / "theirs").write_bytes(in_bulk(many)), len(many))
    compare(
        f"fastmines {command}, 100,000 of 24×30 as .{suffix}",
        Job(running(tmp_path / "ours", *command.split(), path), len(many)),
        {"the library on a stack, and one write": library},
        within=3,
        rounds=3,
    )


@pytest.mark.parametrize(
    ("source", "target"),
    [("txt", "npy"), ("npy", "txt"), ("txt", "json"), ("json", "npy"), ("uva", "npy")],
)
def test_convert_holds_little_more_than_its_files(report, tmp_path, many, source, target):
    paths = tmp_path / f"in.{source}", tmp_path / f"out.{target}"
    fastmines.write_layouts(paths[0], many)
    tracemalloc.start()
    running(tmp_path / "printed", "convert", *paths)()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    ratio = peak / sum(path.stat().st_size for path in paths)
    report(f"convert .{source} to .{target}", f"{peak / 1e6:.0f} MB, {ratio:.1f}× the files (≤ 4×)")
    assert ratio <= 4

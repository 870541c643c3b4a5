import tracemalloc

import pytest

import fastmines
from benchmarks.jobs import Job


@pytest.mark.parametrize("suffix", ["txt", "uva", "link", "json", "npy"])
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

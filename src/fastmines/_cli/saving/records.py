"""Where a command sends its games' records: to a CSV file, and into a plot's counts."""

import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastmines._cli.saving.checkpoints import has_content
from fastmines._runs.run import Sums, added
from fastmines.errors import WrongValue

_PIECE_BYTES, _PIECE_ROWS = 2**20, 2**12
# Suffixes that promise something other than plain CSV.
_OTHER_FORMATS = {
    "a packed file": "7z br bz2 gz gzip lz4 lzma rar tar tgz xz z zip zst zstd",
    "a binary table": "arrow avro dta feather ipc orc parq parquet pq rda rds sav",
    "a file of arrays": "h5 hdf hdf5 mat nc npy npz pickle pkl pt zarr",
    "a spreadsheet": "ods xls xlsb xlsm xlsx",
    "a database": "db duckdb sql sqlite sqlite3",
    "another kind of text": "checkpoint htm html json jsonl md ndjson tab toml tsv xml yaml yml",
    "a picture": "jpg pdf png svg",
}


def check_name(path: str) -> None:
    stem, suffix = os.path.splitext(path)
    for kind, suffixes in _OTHER_FORMATS.items():
        if suffix[1:].lower() in suffixes.split():
            name = stem if stem.lower().endswith(".csv") else f"{stem}.csv"
            raise WrongValue(
                f"--records writes plain CSV, but {path} names {kind}: "
                f"name it {name}, and convert it once the run is over"
            )


class Recorder:
    """The file is opened only when there are rows for it, and ends with a whole part."""

    def __init__(self, path: str, with_mines: bool) -> None:
        self.path, self.with_mines = path, with_mines
        # A pipe or a device can be neither read back nor cut.
        self.has_file = bool(path) and (os.path.isfile(path) or not os.path.exists(path))
        self.by_bbbv = {"games": np.zeros(0, np.int64), "wins": np.zeros(0, np.int64)}
        self._size = self._checksum = 0
        self._file: io.FileIO | None = None

    def add(self, records: NDArray[np.void], mines: int) -> None:
        """If it fails, nothing is added."""
        if self.path:
            self._write(records, f"{mines}," if self.with_mines else "")
        games = np.bincount(records["bbbv"])
        wins = np.bincount(records["bbbv"][records["won"]], minlength=len(games))
        self.by_bbbv = added(self.by_bbbv, {"games": games, "wins": wins})

    def _write(self, records: Any, prefix: str) -> None:
        columns = records.dtype.names
        table = np.column_stack([records[name] for name in columns])
        line = f"{prefix}{','.join(['%d'] * len(columns))}\n".encode()
        names = ("mines", *columns) if self.with_mines else columns
        header = "" if self._size else ",".join(names) + "\n"
        pieces = (table[at : at + _PIECE_ROWS] for at in range(0, len(table), _PIECE_ROWS))
        rows = (line * len(piece) % tuple(piece.ravel().tolist()) for piece in pieces)
        data = b"".join([header.encode(), *rows])
        with self._naming_the_file():
            if self._file is None:
                self._file = io.FileIO(self.path, "r+" if self._size and self.has_file else "w")
                self._cut()
            try:
                left = memoryview(data)
                while left:  # a write may take only what still fits
                    left = left[self._file.write(left) :]
            except OSError:
                with suppress(OSError):
                    self._cut()
                raise
        self._size, self._checksum = self._size + len(data), zlib.crc32(data, self._checksum)

    def _cut(self) -> None:
        if self._file and self.has_file:
            self._file.truncate(self._file.seek(self._size))

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OSError(error.errno, error.strerror, self.path) from None

    def sync(self) -> None:
        """So that a checkpoint never counts rows that a power cut can still take."""
        if self._file and self.has_file:
            with self._naming_the_file():
                os.fsync(self._file.fileno())

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            with self._naming_the_file():
                file.close()

    def state(self) -> Sums:
        return {"bytes": self._size, "crc32": self._checksum, **self.by_bbbv}

    def restore(self, state: Sums) -> None:
        self._size, self._checksum = state["bytes"], state["crc32"]
        self.by_bbbv = added(self.by_bbbv, state)
        if self._size and self.has_file and (fault := self._fault()):
            raise WrongValue(f"{self.path} {fault}: put it back, or delete it and its checkpoint")

    def _fault(self) -> str | None:
        if not has_content(self.path):
            return "is gone, or empty"
        left, checksum = self._size, 0
        with open(self.path, "rb") as file:
            while piece := file.read(min(left, _PIECE_BYTES)):
                left, checksum = left - len(piece), zlib.crc32(piece, checksum)
        if left:
            return f"has only {self._size - left:,} of the {self._size:,} bytes that this run wrote"
        return None if checksum == self._checksum else "does not have the rows that this run wrote"

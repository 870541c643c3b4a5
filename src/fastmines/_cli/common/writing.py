"""The layout files that commands write."""

import sys
import warnings
from collections.abc import Iterable
from typing import Any

from fastmines import _formats as formats
from fastmines._cli.common.output import print_json, report_error
from fastmines._core.types import Layout
from fastmines._formats.arrays import encode
from fastmines._formats.disk import write_file
from fastmines._formats.grids import naming
from fastmines.errors import WrongValue


class Destination:
    """Made before the work is done, so that a bad name or format is refused at once."""

    def __init__(self, path: str, format: str | None, wants_json: bool) -> None:
        self.path, self.wants_json = path, wants_json
        if path == "-" and wants_json:
            if format not in (None, "json"):
                raise WrongValue(f"standard output cannot take both JSON and {format}")
            format = "json"
        with naming(path):
            self.writer = formats.writer_for(path, format)

    def write(self, layouts: Iterable[Layout], summary: dict[str, Any]) -> None:
        with (
            naming("standard output" if self.path == "-" else self.path),
            warnings.catch_warnings(record=True, action="always", category=UserWarning) as caveats,
        ):
            data = encode(self.writer, layouts)
        for caveat in caveats:
            report_error(f"warning: {caveat.message}")
        if self.path == "-":
            sys.stdout.buffer.write(data)
            return
        write_file(self.path, data)
        if self.wants_json:
            print_json({"file": self.path, **summary})

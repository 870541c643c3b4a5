"""The layout files that commands write."""

import sys
import warnings
from collections.abc import Sequence
from typing import Any

from fastmines import _formats as formats
from fastmines._cli.common.output import print_json, report_error
from fastmines._core.types import Layout
from fastmines._formats.disk import write_file
from fastmines._formats.places import naming
from fastmines._formats.printing import encode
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

    def write(self, stacks: Sequence[Layout], summary: dict[str, Any]) -> None:
        with (
            naming("standard output" if self.path == "-" else self.path),
            warnings.catch_warnings(record=True, action="always", category=UserWarning) as caveats,
        ):
            pieces = encode(self.writer, stacks)
        for caveat in caveats:
            report_error(f"warning: {caveat.message}")
        if self.path == "-":
            sys.stdout.buffer.writelines(pieces)
            return
        write_file(self.path, pieces)
        if self.wants_json:
            print_json({"file": self.path, **summary})

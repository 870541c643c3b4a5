"""A board as callers name it: a spec, a preset, or a preset with some of its numbers changed."""

from typing import TypeAlias

from fastmines._core.checks import one_of
from fastmines.errors import WrongType, WrongValue
from fastmines.spec import Spec

SpecLike: TypeAlias = Spec | str

PRESETS = {
    "beginner": Spec(9, 9, 10),
    "intermediate": Spec(16, 16, 40),
    "expert": Spec(16, 30, 99),
}


def as_spec(spec: SpecLike) -> Spec:
    if isinstance(spec, Spec):
        return spec
    if not isinstance(spec, str):
        raise WrongType(f"a spec is Spec(rows, cols, mines) or a preset's name, not {spec!r:.60}")
    return PRESETS.get(spec) or PRESETS[one_of(spec, "a preset", PRESETS)]


def changed_preset(
    preset: SpecLike | None,
    rows: int | None,
    cols: int | None,
    mines: int | None = None,
    density: float | None = None,
    *,
    names: tuple[str, str, str] = ("rows", "cols", "mines"),
) -> Spec:
    """A preset changed by any of the numbers, or the numbers alone. `names` is for errors."""
    if mines is not None and density is not None:
        raise WrongValue("give either a mine count or a mine rate")
    if preset is not None:
        base = as_spec(preset)
        rows, cols = base.rows if rows is None else rows, base.cols if cols is None else cols
        mines = base.mines if mines is None else mines
    if rows is None or cols is None:
        raise WrongValue(
            f"name a preset ({', '.join(PRESETS)}), or give both {names[0]} and {names[1]}"
        )
    if density is not None:
        return Spec.from_density(rows, cols, density)
    if mines is None:
        raise WrongValue(f"name a preset, or give {names[2]}")
    return Spec(rows, cols, mines)

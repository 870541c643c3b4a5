"""Tables as text and as HTML."""

from collections.abc import Sequence

Table = Sequence[Sequence[str]]
"""A header, and then rows."""


def as_text(table: Table, left: int = 1) -> str:
    """The first `left` columns are flush left, and the others flush right. Nothing is wrapped."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    fields = [f"{{:{'<' if at < left else '>'}{width}}}" for at, width in enumerate(widths)]
    line = "  ".join(fields)
    return "\n".join(line.format(*row) for row in table)


def as_html(table: Table, caption: str) -> str:
    from html import escape

    def line(row: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in row) + "</tr>"

    lines = [line(table[0], "th"), *(line(row, "td") for row in table[1:])]
    return f"<table><caption>{escape(caption)}</caption>{''.join(lines)}</table>"

"""Formats that have a specification. A file either follows it or is refused."""

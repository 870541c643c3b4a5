"""Grids as people and programs print them. docs/internals/reading.md has the steps."""

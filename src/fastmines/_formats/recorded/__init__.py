"""Recordings of games. Each gives a layout, and a tape of what the mouse did."""

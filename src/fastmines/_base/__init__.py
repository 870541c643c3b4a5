"""Checks, limits and types, which know nothing of the game."""

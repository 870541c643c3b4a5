"""How a long run is saved as it goes, so that `--resume` can finish it."""

"""Each command is imported by its name."""

from PyInstaller.utils import hooks

hiddenimports = hooks.collect_submodules("fastmines._cli")

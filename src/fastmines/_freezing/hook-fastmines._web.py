"""The browser game's files."""

from PyInstaller.utils import hooks

datas = hooks.collect_data_files("fastmines._web", subdir="page")

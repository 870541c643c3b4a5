"""What PyInstaller cannot find by following import statements."""

from PyInstaller.utils import hooks

datas = hooks.collect_data_files("fastmines", includes=["__init__.pyi", "**/networks.bin"])
# Every back end, since the one to use depends on the CPU that the frozen program meets.
binaries = hooks.collect_dynamic_libs("fastmines._kernel", search_patterns=["*.so", "*.pyd"])
hiddenimports = [
    *hooks.get_module_attribute("fastmines", "_MODULES").values(),
    *hooks.collect_submodules("fastmines._kernel"),
]

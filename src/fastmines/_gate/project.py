"""The user's project: where it lies, and how the running Python finds it."""

import json
import site
import sys
from importlib import metadata
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from urllib.parse import unquote, urlsplit

from fastmines._gate import trees
from fastmines._gate.probe.imports import place_in


def site_folders() -> list[str]:
    return [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE) + site.getsitepackages()


class Project:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.repository = trees.find_repository(folder)
        self.folder = folder.resolve().relative_to(self.repository)
        """Where the command was given, and so where builds and tests run."""
        apart = [Path(path).resolve() for path in (sys.prefix, sys.base_prefix, *site_folders())]
        self.environments = [
            str(path) for path in (*apart, scratch) if self.repository in path.parents
        ]
        self.files = [
            path.relative_to(self.repository)
            for path in trees.working_files(self.repository)
            if not any(map(path.is_relative_to, self.environments))
        ]
        self.installed_names = sorted(self._packages() | self._installed_modules())

    def place_of(self, path: str) -> Path | None:
        return place_in(self.repository, self.environments, path)

    def is_ignored(self, place: Path) -> bool:
        """Whether git leaves out all that the user has there. An environment does not count."""
        path = self.repository / place
        is_empty = path.is_dir() and not any(path.iterdir())
        is_copied = any(file.is_relative_to(place) for file in self.files)
        is_apart = {"..", ".git"} & set(place.parts) or any(
            map(path.is_relative_to, self.environments)
        )
        return not (is_empty or is_copied or is_apart)

    def import_folders(self) -> list[Path]:
        """Those that Python searches now, as after an editable install, then the usual ones."""
        searched = filter(None, map(self.place_of, sys.path))
        usual = [self.folder / "src", self.folder, Path("src"), Path()]
        return list(dict.fromkeys([*searched, *usual]))

    def ignored_extension(self) -> Path | None:
        """The copies would lack it, and might quietly fall back on Python code."""
        folders = sorted({path.parent for path in self.files if path.name == "__init__.py"})
        built = (
            folder / path.name
            for folder in folders
            for suffix in EXTENSION_SUFFIXES
            for path in (self.repository / folder).glob(f"*{suffix}")
        )
        return min(set(built) - set(self.files), default=None)

    def _packages(self) -> set[str]:
        """Top-level packages one folder down, as in lib/, which an installed copy could hide."""
        packages = {path.parent for path in self.files if path.name == "__init__.py"}
        tops = (path for path in packages if len(path.parts) == 2 and path.parent not in packages)
        return {path.name for path in tops} - sys.stdlib_module_names

    def _installed_modules(self) -> set[str]:
        """What pip has copied from this repository into the environment."""
        names: set[str] = set()
        for distribution in metadata.distributions():
            origin = json.loads(distribution.read_text("direct_url.json") or "{}")
            url = urlsplit(origin.get("url", ""))
            if url.scheme != "file" or origin.get("dir_info", {}).get("editable"):
                continue
            # A wheel or clone that git ignores, or keeps as a binary, is only a dependency.
            place = self.place_of(unquote(url.path))
            if place and any(place in path.parents for path in self.files):
                modules = (p for p in distribution.files or () if p.suffix in (".py", ".so"))
                names |= {".".join([*p.parent.parts, p.name.split(".")[0]]) for p in modules}
        return {name.removesuffix(".__init__") for name in names}

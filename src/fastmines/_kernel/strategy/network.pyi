from importlib.resources.abc import Traversable

FILE: Traversable

"""The short check of an installed wheel, which needs only pytest. Run it from the project's root.

Its arguments are the back ends to expect, slowest first; without any, those that it finds.
"""

import os
import subprocess
import sys

import fastmines

TESTS = [
    "tests/kernel/test_signature.py",
    "tests/project/test_docs.py::test_the_examples_in_the_docs_are_true[README.md]",
    "tests/kernel/test_backends.py::test_every_module_was_compiled_for_the_running_back_end",
]

found = fastmines.available_backends()
if found != (sys.argv[1:] or found):
    sys.exit(f"expected the back ends {sys.argv[1:]}, but found {found}")
for backend in found:
    print(f"Back end {backend}, from {fastmines.__path__[0]}", flush=True)
    env = os.environ | {"FASTMINES_BACKEND": backend}
    if status := subprocess.call([sys.executable, "-m", "pytest", "-q", *TESTS], env=env):
        sys.exit(status)

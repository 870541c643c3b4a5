#!/bin/sh
# Usage: tools/sanitize.sh PYTHON [pytest arguments]
# Runs the tests on a separate build with AddressSanitizer and UBSan.
set -eu
python=$1
shift
site=$PWD/build/sanitize/site
sanitizers="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"

# setuptools would leave the modules that have since moved or gone.
mkdir -p "$site"
find "$site" -name '*.py' -delete

CC=gcc CFLAGS=$sanitizers LDFLAGS=$sanitizers FASTMINES_CHECKED=1 "$python" setup.py --quiet \
    build --build-base build/sanitize --build-lib "$site"

# The C++ library comes early too, or AddressSanitizer aborts at other packages' exceptions.
LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so.6)"
# Python's own allocator would hide overreads of small objects, and it leaks on purpose at exit.
export LD_PRELOAD PYTHONPATH="$site" PYTHONMALLOC=malloc
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1

"$python" -c "import fastmines, sys; sys.exit(not fastmines.__file__.startswith(sys.argv[1]))" "$site"
# Capturing only Python's streams lets a sanitizer's report through as it aborts.
exec "$python" -m pytest --capture=sys "$@"

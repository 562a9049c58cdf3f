#!/usr/bin/env bash
# Gradescope runs this once, to build its image. dtcourse itself is in package/, so only the
# libraries are installed, in the versions that the instructor grades with.
set -euo pipefail
cd "$(dirname "$0")"
[ -f requirements.txt ] || cd source

if ! python3 -m pip --version > /dev/null 2>&1; then
    apt-get update
    apt-get install -y python3-pip
fi
# The image's own Python may be too old; uv fetches the one named in .python-version.
python3 -m pip install --quiet --target installer uv
installer/bin/uv venv venv
installer/bin/uv pip install --python venv/bin/python --compile-bytecode -r requirements.txt
echo "$PWD/package" > "$(echo venv/lib/python3*/site-packages)/dtcourse.pth"

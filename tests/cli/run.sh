#!/usr/bin/env bash
# Runs the tests of the skipfft command on one device, from built programs alone.
#
#   tests/cli/run.sh cpu|sim|cuda [FOLDER_OF_PROGRAMS [PYTEST_ARGUMENT ...]]
#
# PYTHON names the interpreter. The exit code is 77 without the device, NumPy or pytest.
set -u

device=${1:?usage: run.sh cpu|sim|cuda [FOLDER_OF_PROGRAMS [PYTEST_ARGUMENT ...]]}
folder=${2:-build/bin}
python=${PYTHON:-python3}

if ! "$python" -c 'import numpy, pytest' 2>/dev/null; then
    echo "SKIP: it needs $python with NumPy and pytest"
    exit 77
fi
if [[ $device == cuda ]] && "$folder/skipfft" info | grep '^cuda  not usable'; then
    exit 77
fi
SKIPFFT_TEST_DEVICE=$device SKIPFFT_TEST_PROGRAMS=$folder PYTHONDONTWRITEBYTECODE=1 \
    exec "$python" -m pytest -q -rfs --tb=short -p no:cacheprovider "${@:3}" "$(dirname "$0")"

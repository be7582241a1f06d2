#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
root="${RNNLAB_ROOT:-/autograder}"
python="${RNNLAB_PYTHON:-python3}"

chmod go-rwx "$root/source"  # it holds the answers
umask 022                    # students' code may run as an unprivileged user, who has to import NumPy

if [ ! -e "$root/venv/installed" ]; then
    if ! "$python" -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install -y python3 python3-venv libseccomp2
    fi
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
        echo "rnnlab needs Python 3.10 or later. Choose Ubuntu 22.04 or later as the base image." >&2
        exit 1
    fi
    "$python" -m venv "$root/venv"
    "$root/venv/bin/python" -m pip install --no-cache-dir -r "$root/source/requirements.txt"
    if [ -e "$root/source/requirements-torch.txt" ]; then
        "$root/venv/bin/python" -m pip install --no-cache-dir -r "$root/source/requirements-torch.txt"
    fi
    touch "$root/venv/installed"
fi

# A broken autograder should fail here, and not on the first student.
bash "$root/source/run_autograder" --prove

#!/bin/sh
# Makes a virtual environment in the folder $1, from $PYTHON or else from the first Python that MindSpore supports.
set -eu

[ -x "$1/bin/pip" ] && exit 0

found=""
for python in ${PYTHON:-python3 python3.12 python3.11 python3.10 python3.9}; do
  version=$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null) || continue
  case $version in
    3.9 | 3.10 | 3.11 | 3.12)
      echo "Making a virtual environment in $1 with Python $version"
      "$python" -m venv "$1" && exit 0
      echo "$python cannot make a virtual environment. On Debian and Ubuntu: apt-get install python3-venv" >&2
      exit 1
      ;;
    2.* | 3.[0-8]) found="${found:-Python $version ($python) is too old for MindSpore}" ;;
    *) found="${found:-Python $version ($python) is too new for MindSpore}" ;;
  esac
done
echo "${found:-${PYTHON:-python3} was not found}. Install Python 3.9 to 3.12, and name it: make PYTHON=python3.12" >&2
exit 1

#!/usr/bin/env bash
# Installs those of the given Debian packages that are missing.
# Usage: install-packages.sh PACKAGE[:PROGRAM]...   A program on the PATH stands in for its package.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
  echo "No apt here; assuming that the equivalents of these are installed: ${*%%:*}" >&2
  exit 0
fi

is_present() {
  if [[ $1 == *:* ]]; then
    command -v "${1#*:}" >/dev/null
  else
    [[ $(dpkg-query --show --showformat='${Status}' "$1" 2>/dev/null) == *'ok installed'* ]]
  fi
}

missing=()
for wanted in "$@"; do
  is_present "$wanted" || missing+=("${wanted%%:*}")
done
((${#missing[@]} > 0)) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --option DPkg::Lock::Timeout=120)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "There is no sudo. Run this as root, then try again: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  apt=(sudo "${apt[@]}")
fi
echo "Installing ${missing[*]}"
# One unreachable source fails the update, though the packages may well come from another.
"${apt[@]}" update || echo "Going on with the package lists at hand." >&2
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"

#!/bin/sh
# Installs what a checkout needs from the system and lacks. Usage: system_packages.sh [test]
set -eu

PYTHON=${PYTHON:-python3}
missing=
need() { missing="$missing $*"; }
has() { command -v "$1" >/dev/null 2>&1; }
has_library() { PATH="$PATH:/sbin:/usr/sbin" ldconfig -p 2>/dev/null | grep -q "$1"; }

has "$PYTHON" && "$PYTHON" -c 'import ensurepip' 2>/dev/null || need python3 python3-venv
has npm || need npm
if [ "$(uname)" = Linux ]; then
    has_library libEGL.so.1 && has_library libEGL_mesa.so || need libegl1 libegl-mesa0 libgl1-mesa-dri
    has_library libGL.so.1 || need libgl1
    has_library libGLU.so.1 || need libglu1-mesa
    [ -d /etc/ssl/certs ] || [ -d /etc/pki ] || need ca-certificates
fi
if [ "${1:-}" = test ]; then
    has git || need git
    [ "$(uname)" != Linux ] || has_library libatomic.so.1 || need libatomic1  # For Playwright.
    has chromium || has chromium-browser || has google-chrome || need chromium
fi
[ -n "$missing" ] || exit 0

if ! has apt-get; then
    cat >&2 <<EOF
Some system packages seem to be missing; by their Debian names:$missing
  Fedora: sudo dnf install python3 npm mesa-libEGL mesa-libGL mesa-libGLU mesa-dri-drivers chromium
  Arch:   sudo pacman -S python npm mesa glu chromium
  macOS:  brew install python@3.13 node
Going on with what is here.
EOF
    exit 0
fi

echo "Installing system packages:$missing"
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -qq
# Ubuntu has this package under another name.
apt-cache show chromium 2>/dev/null | grep -q . || missing=$(echo "$missing" | sed 's/ chromium/&-browser/')
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing

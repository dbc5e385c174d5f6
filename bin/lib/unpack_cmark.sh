#!/usr/bin/env bash
# unpack_cmark.sh PREFIX: puts Debian's or Ubuntu's cmark-gfm into PREFIX, without root. conda-forge
# has none for Arm. Only the static libraries are taken, which need nothing but a C library.
set -euo pipefail

mkdir -p "${1:?usage: unpack_cmark.sh PREFIX}"/{include,lib,share/doc/cmark-gfm}
prefix=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# With lists of its own, as the system's may be stale or absent, and only root can renew those.
chmod a+rx . # for root, apt downloads as another user
mkdir -p lists/partial
apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work")
"${apt[@]}" update || true # one unreachable source need not stop it
"${apt[@]}" download libcmark-gfm-dev libcmark-gfm-extensions-dev
for package in *.deb; do dpkg-deb --extract "$package" .; done

cp -R usr/include/. "$prefix/include"
cp usr/share/doc/libcmark-gfm-dev/copyright "$prefix/share/doc/cmark-gfm"
cp usr/lib/*/libcmark-gfm-extensions.a "$prefix/lib"
# Last, and at a stroke: this file shows that the rest is there.
cp usr/lib/*/libcmark-gfm.a "$prefix/lib/libcmark-gfm.part"
mv "$prefix/lib/libcmark-gfm."{part,a}

# shellcheck shell=bash
# Fetches sources and programs from Debian into build/, without root and without changing the system. `run` reads this.

# Runs apt-get with the lists in $1/sources, and with all its state under $1.
private_apt() {
  local work=$1
  mkdir -p "$work"/{lists/partial,cache/archives/partial}
  # These hooks would act on the whole system.
  printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >"$work/apt.conf"
  (cd "$work" && apt-get -qq -c "$work/apt.conf" -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/sources" \
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)" "${@:2}")
}

# Lists apt's own repositories as sources of source packages, in a folder of the caller's.
list_source_repositories() {
  local list parts file
  eval "$(apt-config shell list Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
  for file in "$list" "$parts"*.list "$parts"*.sources; do
    [[ -r $file ]] || continue
    sed -E 's/^[[:space:]]*deb[[:space:]]/deb-src /; t; /^[[:space:]]*deb-src[[:space:]]/d; s/^Types:.*/Types: deb-src/I' \
      "$file" >"$1/$(basename "$file")"
  done
}

# Unpacks the system's source package $1 as the folder $2.
fetch_source() {
  local work=$PWD/$2-download unpacked
  [[ ! -d $2 ]] || return 0
  echo "Fetching the source of $1 into $2" >&2
  rm -rf "$work"
  mkdir -p "$work/sources"
  list_source_repositories "$work/sources"
  # The update fails if any one repository has no source packages.
  if { private_apt "$work" update || true; private_apt "$work" source "$1"; } >"$work/log" 2>&1; then
    unpacked=("$work/$1"-*/)
    mv "${unpacked[0]}" "$2"
  else
    cat "$work/log" >&2
  fi
  rm -rf "$work"
}

# Every preset finds it in build/lua.
fetch_lua() {
  if [[ -z ${TICKBOX_LUA_SOURCE:-} ]] && command -v apt-get >/dev/null; then fetch_source lua5.4 build/lua; fi
}

debian_mirror() {
  # shellcheck disable=SC2016 # apt expands it
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' | grep -v security | sed -n 1p | grep . ||
    echo http://deb.debian.org/debian/
}

# Debian 13's source package, whichever system this is.
fetch_enet() {
  local name=enet_1.3.18+ds.orig.tar.xz sum=f1ba5f8aaf253cb19b9545031450bf74122f151435998259ca978808e9e4fec3
  [[ ! -f build/enet/CMakeLists.txt ]] || return 0
  mkdir -p build/enet
  /usr/lib/apt/apt-helper -qq -o "APT::Sandbox::User=$(id -un)" download-file "$(debian_mirror)pool/main/e/enet/$name" \
    "build/$name" "SHA256:$sum" >&2
  tar -xf "build/$name" -C build/enet --strip-components 1
  rm "build/$name"
}

# Godot 4 is only in Debian's unstable suite, and needs that suite's C library. It is about 160 MB.
fetch_godot() {
  local work=$PWD/build/godot/download root=$PWD/build/godot/root archive libraries
  echo "Fetching Godot into build/godot" >&2
  mkdir -p "$work/sources"
  : >"$work/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) unstable main" >"$work/sources/godot.list"
  private_apt "$work" update >&2 &&
    private_apt "$work" -o "Dir::State::status=$work/status" install -y -d --no-install-recommends godot >&2 || return 1
  for archive in "$work"/cache/archives/*.deb; do dpkg -x "$archive" "$root"; done
  rm -rf "$work"
  libraries=/usr/lib/$(cc -print-multiarch)
  printf '#!/bin/sh\nexec "%s" --library-path "%s" "%s" "$@"\n' "$(find "$root$libraries" -name 'ld-linux*' -print -quit)" \
    "$root$libraries:$root$libraries/pulseaudio:$libraries" "$root/usr/bin/godot" >build/godot/godot
  chmod +x build/godot/godot
}

# Leaves build/godot/godot, and the header with which every preset builds the GDExtension. Fails if there is no Godot.
prepare_godot() {
  local own
  mkdir -p build/godot
  if own=$(command -v "${GODOT:-godot}"); then
    ln -sf "$(realpath "$own")" build/godot/godot
  elif [[ ! -x build/godot/godot ]]; then
    fetch_godot || return 1
  fi
  [[ -f build/godot/gdextension_interface.h ]] ||
    (cd build/godot && ./godot --headless --quiet --dump-gdextension-interface >&2)
}

# shellcheck shell=bash
# Builds what a game ships: the SDK as one library that needs only the system's own. `run` reads this.

mingw=x86_64-w64-mingw32

# Debian has a static libsodium for Linux, and none for Windows.
build_sodium_for_windows() {
  [[ ! -f $1/lib/libsodium.a ]] || return 0
  fetch_source libsodium build/libsodium
  echo "Building libsodium for Windows" >&2
  (cd build/libsodium && { [[ -x configure ]] || autoreconf -i; } &&
    ./configure --host=$mingw --prefix="$1" --disable-shared --disable-ssp --disable-dependency-tracking &&
    make -j "$(getconf _NPROCESSORS_ONLN)" install) >build/libsodium.log 2>&1 || {
    tail build/libsodium.log >&2
    return 1
  }
}

# Builds for the platform $1 in build/standalone/$1.
build_standalone() {
  local folder=$PWD/build/standalone/$1 settings
  fetch_lua
  fetch_enet
  if [[ $1 == windows ]]; then
    build_sodium_for_windows "$folder/prefix"
    # msgpack-c's headers serve any platform, but the folder around them is for Linux.
    cp -ru /usr/include/msgpack* "$folder/prefix/include"
    settings=(-DCMAKE_SYSTEM_NAME=Windows "-DCMAKE_C_COMPILER=$mingw-gcc" "-DCMAKE_PREFIX_PATH=$folder/prefix")
  else
    settings=("-DTICKBOX_SODIUM_LIBRARY=$(cc -print-file-name=libsodium.a)")
  fi
  cmake -S client-sdk/standalone -B "$folder" -G Ninja -DCMAKE_BUILD_TYPE=Release "-DENET_SOURCE=$PWD/build/enet" \
    "${settings[@]}" --log-level=WARNING >/dev/null
  cmake --build "$folder" >&2
}

write_licences() {
  cat build/enet/LICENSE /usr/share/doc/{libsodium-dev,libmsgpack-dev}/copyright \
    "build/standalone/$1/tickbox/sdk-lua/LICENSE-lua" >"$2/LICENSES.txt"
}

# Each platform adds its library to the same folder.
package_sdk() {
  local out=build/sdk runtime=linux-x64 library=libtickbox.so
  [[ $1 == linux ]] || runtime=win-x64 library=tickbox.dll
  [[ $1 == windows || $(uname -m) != aarch64 ]] || runtime=linux-arm64
  build_standalone "$1"
  mkdir -p "$out/csharp/runtimes/$runtime/native"
  cp -L "build/standalone/$1/$library" client-sdk/include/tickbox.h client-sdk/love/tickbox.lua $out
  cp client-sdk/csharp/*.{cs,csproj,asmdef} $out/csharp
  cp $out/$library "$out/csharp/runtimes/$runtime/native"
  write_licences "$1" $out
  echo "The SDK is in $out: $library, tickbox.h, tickbox.lua and csharp/."
}

package_godot() {
  local out=build/godot-example
  prepare_godot
  build_standalone "$1"
  mkdir -p $out
  cp -r client-sdk/godot/addons client-sdk/godot/example/* $out
  cp "build/standalone/$1"/tickbox_godot.* $out/addons/tickbox
  # A headless import that is the first to find a GDExtension crashes as it exits (Godot's bug 111048).
  mkdir -p $out/.godot
  echo res://addons/tickbox/tickbox.gdextension >$out/.godot/extension_list.cfg
  write_licences "$1" $out/addons/tickbox
  echo "The addon is $out/addons/tickbox, inside a project that plays any game."
}

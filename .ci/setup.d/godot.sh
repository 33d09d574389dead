#!/bin/sh
# Godot 4, which opens the GLBs and sprite frames that Limber writes. Only Debian's unstable branch has it, so it is
# unpacked with its libraries into a folder of its own and run by that folder's loader. The system is left as it is.
set -eu
cd "$(dirname "$0")/.."

folder=$PWD/tools/godot
[ ! -x "$folder/godot" ] || exit 0

mkdir -p "$folder/apt/lists/partial" "$folder/apt/archives/partial" "$folder/root"
: >"$folder/apt/status"
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep '/debian/$' | head -n 1)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$folder/apt/sources.list"

unstable() {
  apt-get -qq -o "Dir::State=$folder/apt" -o "Dir::State::status=$folder/apt/status" -o "Dir::Cache=$folder/apt" \
    -o "Dir::Etc::sourcelist=$folder/apt/sources.list" -o Dir::Etc::sourceparts=- -o Acquire::Languages=none \
    -o APT::Sandbox::User=root "$@"
}
unstable update
unstable install -y --download-only --no-install-recommends godot
for package in "$folder"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$folder/root"; done
rm -r "$folder/apt"

cat >"$folder/godot" <<'SCRIPT'
#!/bin/sh
root=$(dirname "$0")/root
libraries=$root/usr/lib/x86_64-linux-gnu
exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries:$libraries/pulseaudio" "$root/usr/bin/godot" "$@"
SCRIPT
chmod +x "$folder/godot"

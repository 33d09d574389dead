#!/bin/sh
# Independent readers of what Limber writes, and the game engines that play its sheets.
set -eu
cd "$(dirname "$0")/.."

missing=
for pair in ffmpeg:ffmpeg webpinfo:webp parallel:parallel chromium:chromium npm:npm; do
  command -v "${pair%:*}" >/dev/null || missing="$missing ${pair#*:}"
done
if [ -n "$missing" ]; then
  apt-get update -qq
  # shellcheck disable=SC2086
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi

[ -d tools/engines/node_modules/phaser ] ||
  npm install --silent --prefix tools/engines phaser@4.3.0 pixi.js@8.23.0 puppeteer-core@24.43.1

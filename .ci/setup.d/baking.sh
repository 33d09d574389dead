#!/bin/sh
# Independent readers of the GLB and BVH files that Limber bakes.
set -eu
cd "$(dirname "$0")/.."

if ! command -v npm >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends npm
fi

[ -d tools/gltf/node_modules/three ] ||
  npm install --silent --prefix tools/gltf three@0.188.0 gltf-validator@2.0.0-dev.3.10

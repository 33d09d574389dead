#!/bin/sh
# An X server for the window, with hands to work it and a camera to look at it.
set -eu

if ! { command -v Xvfb && command -v xdotool && command -v import && command -v setxkbmap && command -v weston; } >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    xvfb xdotool imagemagick libxcursor1 libxi6 libxkbcommon-x11-0 x11-xkb-utils weston
fi

#!/bin/sh
# Draws the manual's pictures, from its own Lua where it has any. It needs Xvfb, xdotool and ImageMagick.
set -eu
pictures=$(cd "$(dirname "$0")" && pwd)
root=$pictures/../..
limber=${LIMBER:-$root/target/release/limber}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

blocks() { sed -n '/^```lua$/,/^```$/{/^```/!p}' "$root/docs/$1" >main.lua; }
keep() { convert "$1" -background '#f1edf8' -flatten -strip +dither -colors 255 "png8:$pictures/$2"; }
strip() { "$limber" filmstrip main.lua --size 150 --frames "$3" --shot "$1" -o strip.png && keep strip.png "$2"; }

blocks tutorial.md && strip hooray tutorial.png 6
blocks guide-creature.md && strip walk creature.png 5
cp "$root/examples/art/wren.psd" .
blocks guide-drawing.md && strip cheer drawing.png 6

for time in 0.24 0.48 0.72 1.2; do
  "$limber" render "$root/examples/art/hero.png" --emote dance --size 176 --at $time -o flat/$time.png
done
convert \( "$root/examples/art/hero.png" -resize x176 \) flat/*.png -background none +append +repage row.png
keep row.png flat.png

"$limber" render "$root/examples/capture.lua" --size 480x300 -o still.png && keep still.png capture.png
"$limber" sheet "$root/scripts/game_sheets.lua" --shot run --directions 8 --fps 1 --columns 8 --size 112 -o sheet.png
keep sheet.png directions.png

"$limber" render "$root/scripts/emote_pack.lua" --size 110 -o 'pack/{shot}.png'
montage pack/*.png -background none -tile 8x -geometry +0+0 pack.png && keep pack.png pack.png
for meme in petpet bonk party deal_with_it melt fire rain dizzy; do
  "$limber" render "$root/scripts/emote_pack.lua" --shot idle --set preset=miso --meme $meme --size 110 -o memes/$meme.png
done
convert memes/*.png +append +repage row.png && keep row.png memes.png
cat >main.lua <<'LUA'
local finishes = { { border = "black" }, { glow = true }, { shadow = true }, { hue = 120 }, { mask = "circle" }, { smear = true } }
for index, finish in ipairs(finishes) do
  local hero = actor { figure = require "limber.humanoid" {}, play = require("limber.emotes")[index == 5 and "nod" or "jump"] }
  shot { name = "f" .. index, poster = index == 6 and 0.46 or 0.68, finish = finish, camera = index == 5 and "bust" or nil, hero }
end
LUA
"$limber" render main.lua --size 146 -o 'finish/{shot}.png'
convert finish/*.png +append +repage row.png && keep row.png finish.png
cat >main.lua <<'LUA'
for _, preset in ipairs { "pip", "juno", "miso", "bruno", "clover", "nova" } do
  shot { name = preset, actor { figure = require "limber.humanoid" { preset = preset }, play = require("limber.emotes").wave } }
end
LUA
"$limber" render main.lua --size 176 -o '{shot}.png'
convert pip.png juno.png miso.png bruno.png clover.png nova.png +append +repage row.png && keep row.png presets.png

"$limber" render "$pictures/wardrobe.lua" --size 176 -o 'wardrobe/{shot}.png'
montage wardrobe/*.png -background none -tile 6x -geometry +0+0 row.png && keep row.png wardrobe.png
cat >main.lua <<'LUA'
local looks = {
  {},
  { cast_shadows = true, rim = true },
  { light = { color = "#b8c4ff" }, lights = { { from = { 1, 0, -0.3 }, color = "#a03040" } } },
  { outline = { creases = true, borders = true } },
  { style = "smooth", cast_shadows = true },
  { style = "pixel", size = 44 },
}
for index, look in ipairs(looks) do
  look.name, look.camera, look.size = "l" .. index, "bust", look.size or 176
  look[1] = actor { figure = require "limber.humanoid" {}, play = require("limber.emotes").wave }
  shot(look)
end
LUA
"$limber" render main.lua -o 'look/{shot}.png'
convert look/*.png -filter point -resize 176x176 +append +repage row.png && keep row.png look.png

for take in cloth:cape:0.7 cloth:flag:0.3 hair:wind:1 hair:fur:0 particles:rain:1 rigid:push:1.3; do
  set -- $(echo $take | tr : ' ')
  "$limber" render "$root/examples/$1.lua" --shot $2 --at $3 --size 176 --background transparent -o sim/$2.png
done
convert sim/*.png +append +repage row.png && keep row.png simulation.png
"$limber" render "$root/examples/cast.lua" --size 720x225 --max-bytes 450k -o "$pictures/emotes.gif"

blocks tutorial.md
xvfb-run -a -s '-screen 0 960x720x24' sh -c '
  "$0" preview main.lua & sleep 5
  xdotool mousemove 300 20 key Down b t Home $(yes Right | head -14) sleep 5
  import -window root window.png
  xdotool key b t u sleep 1 mousemove 425 470 click 1 mousemove 300 20 sleep 3
  import -window root editor.png
  xdotool key ctrl+q; wait' "$limber"
keep window.png preview.png
keep editor.png editor.png

"""Holds every stock emote to every platform's limits, with readers that share no code with Limber.

Usage: platforms.py LIMBER FOLDER [PLATFORM...]. It needs ffmpeg, webpinfo, Pillow and NumPy, and takes about half an
hour of one core. Results already in FOLDER are kept. The status is 1 if any file misses a limit.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence

PACK = Path(__file__).parents[2] / "scripts/emote_pack.lua"
# Sides, bytes, most frames, and the least frames a second.
LIMITS = {
    "discord": ([128], 256 << 10, None, 25),
    "slack": ([128], 128_000, 50, 25),
    "twitch": ([112, 56, 28], 512_000, 60, 25),
    "7tv": ([512], 7 << 20, 1000, 25),
    "whatsapp": ([512], 500 << 10, None, 25),
    "discord-sticker": ([320], 512 << 10, None, 20),
    "signal": ([512], 300 << 10, None, 15),
    "telegram": ([512], 256_000, None, 25),
}
LEAST_DECIBELS = 35
LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)


def run(*command):
    return subprocess.run([str(word) for word in command], check=True, capture_output=True).stdout


def read(path):
    """Each frame, and the seconds that it lasts."""
    if path.suffix == ".webm":
        probe = json.loads(run("ffprobe", "-v", "error", "-show_streams", "-show_format", "-of", "json", path))
        [stream] = probe["streams"]
        assert stream["codec_name"] == "vp9"
        options = "-sws_flags accurate_rnd+full_chroma_int -pix_fmt rgba -f rawvideo -".split()
        raw = run("ffmpeg", "-v", "error", "-c:v", "libvpx-vp9", "-i", path, *options)
        frames = np.frombuffer(raw, np.uint8).reshape(-1, stream["height"], stream["width"], 4)
        return [(frame, float(probe["format"]["duration"]) / len(frames)) for frame in frames]
    run(*(["webpinfo"] if path.suffix == ".webp" else ["ffprobe", "-count_frames", "-show_streams"]), path)
    frames = ImageSequence.Iterator(Image.open(path))
    return [(np.asarray(frame.convert("RGBA")), frame.info["duration"] / 1000) for frame in frames]


def evenly(played, count, fps):
    """What shows in the middle of each of `count` frames."""
    ends = np.cumsum([seconds for _, seconds in played])
    return [played[index][0] for index in np.searchsorted(ends, (np.arange(count) + 0.5) / fps)]


def errors(source, shown):
    """Squared errors and their counts: RGB and luma where the source is opaque, and RGB of the whole on each page."""
    opaque = source[..., 3] == 255
    difference = source[opaque][:, :3].astype(np.float32) - shown[opaque][:, :3]
    on_pages = [(over(source, page) - over(shown, page)).ravel() for page in (0, 255)]
    return np.array([[np.square(part).sum(), part.size] for part in (difference, difference @ LUMA, *on_pages)], float)


def over(picture, page):
    return (picture[..., :3].astype(np.float32) - page) * (picture[..., 3:] / np.float32(255)) + page


def measure(limber, path, shot, starts_on_poster):
    played = read(path)
    lengths = np.array([seconds for _, seconds in played])
    # Equal frames may have been merged into one.
    count = round(lengths.sum() / lengths[lengths < lengths.min() + 0.015].mean())
    with tempfile.TemporaryDirectory() as folder:
        side, fps = played[0][0].shape[0], count / shot["duration"]
        render = [limber, "render", PACK, "--shot", shot["name"], "--size", side, "--fps", fps, "-o"]
        if side < 100:
            # Only a platform's files have the wider outline of a tiny picture, and this platform's are lossless.
            run(*render, f"{folder}/a.webp", "--for", "7tv")
            source = evenly(read(Path(folder, "a.webp")), count, fps)
        else:
            run(*render, f"{folder}/", *(["--antialias", 2] if path.suffix == ".webm" else []))
            source = [np.asarray(Image.open(name).convert("RGBA")) for name in sorted(Path(folder).iterdir())]
    shown = evenly(played, count, fps)
    if starts_on_poster:
        coarse = [np.array([frame[:: 1 + side // 64, :: 1 + side // 64] for frame in frames], int) for frames in (source, shown)]
        coarse = [frames[..., :3] * (frames[..., 3:] >= 128) for frames in coarse]
        first = min(range(count), key=lambda start: np.abs(np.roll(coarse[0], -start, 0) - coarse[1]).sum())
        source = source[first:] + source[:first]
    total = sum(errors(*pair) for pair in zip(source, shown, strict=True))
    rgb, luma, *whole = 10 * np.log10(255**2 * total[:, 1] / np.maximum(total[:, 0], 1e-9))
    timing = dict(frames=len(played), count=count, fps=fps, seconds=lengths.sum())
    return dict(side=side, **timing, rgb=rgb, luma=luma, whole=min(whole))


def main(limber, folder, *platforms):
    shots = {shot["name"]: shot for shot in json.loads(run(limber, "info", PACK, "--json"))["shots"]}
    misses = 0
    for platform in platforms or LIMITS:
        sides, most_bytes, most_frames, least_fps = LIMITS[platform]
        run(limber, "batch", PACK, "--for", platform, "--no-check", "-o", f"{folder}/{platform}/{{shot}}-{{size}}.{{ext}}")
        files, found = sorted(Path(folder, platform).glob("*-*")), []
        assert len(files) == len(shots) * len(sides)
        for path in files:
            shot = shots[path.stem.split("-")[0]]
            file = measure(limber, path, shot, platform in ("twitch", "whatsapp")) | dict(bytes=path.stat().st_size)
            found.append(file)
            fits = file["side"] in sides and file["bytes"] <= most_bytes and file["frames"] <= (most_frames or 1e9)
            is_whole = abs(file["seconds"] - shot["duration"]) < 0.006 and file["count"] >= round(least_fps * shot["duration"])
            if not (fits and is_whole and file["rgb"] >= LEAST_DECIBELS):
                misses += 1
                print(f"  {path.name} misses:", {name: round(float(value), 2) for name, value in file.items()})
        worst = ", ".join(f"{name} {min(file[name] for file in found):.1f}" for name in ("fps", "rgb", "luma", "whole"))
        largest = max(file["bytes"] for file in found)
        print(f"{platform}: {len(files)} files; worst {largest} bytes, {worst}", flush=True)
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

//! Reads animations back with decoders that share no code with the encoders.

use std::io::Cursor;
use std::process::Command;

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, RgbaImage};
use serde_json::Value;

use crate::support::Folder;

/// A shaded ball that goes round in a second, past one that stands still.
pub const ORBIT: &str = r##"
local function round(t) return { math.cos(2 * math.pi * t), math.sin(2 * math.pi * t), 0 } end
shot {
  name = "orbit", duration = 1, loop = true, size = 96, style = "smooth",
  prop { name = "moon", shape = sphere { radius = 0.5, color = "tomato" }, position = round },
  prop { name = "ring", shape = torus { radius = 0.4, tube = 0.2, color = "#3f6fd1" }, rx = 60 },
}"##;

pub struct Played {
    pub pictures: Vec<RgbaImage>,
    pub milliseconds: Vec<u32>,
}

pub fn play(folder: &Folder, name: &str) -> Played {
    let bytes = Cursor::new(folder.read(name));
    let frames = match name.rsplit('.').next().unwrap() {
        "gif" => GifDecoder::new(bytes).unwrap().into_frames(),
        "webp" => WebPDecoder::new(bytes).unwrap().into_frames(),
        _ => PngDecoder::new(bytes).unwrap().apng().unwrap().into_frames(),
    };
    let frames = frames.collect_frames().unwrap();
    let milliseconds = frames.iter().map(|frame| std::time::Duration::from(frame.delay()).as_millis() as u32).collect();
    Played { pictures: frames.into_iter().map(|frame| frame.into_buffer()).collect(), milliseconds }
}

/// Renders `main.lua` to `name`, and returns what was said on standard error.
#[track_caller]
pub fn render(folder: &Folder, name: &str, arguments: &[&str]) -> String {
    let output = folder.run(&[&["render", "main.lua", "-o", name], arguments].concat());
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    said
}

/// The frames of `main.lua` as plain PNGs.
#[track_caller]
pub fn source(folder: &Folder, arguments: &[&str]) -> Vec<RgbaImage> {
    _ = std::fs::remove_dir_all(folder.path("source"));
    render(folder, "source/", arguments);
    let names = (0..).map(|frame| format!("source/{frame:04}.png"));
    names.take_while(|name| folder.path(name).exists()).map(|name| folder.picture(&name)).collect()
}

/// In decibels, over the pixels that are opaque in the source.
#[track_caller]
pub fn psnr(source: &[RgbaImage], shown: &[RgbaImage]) -> f64 {
    assert_eq!(source.len(), shown.len());
    let pairs = source.iter().zip(shown).flat_map(|(source, shown)| source.pixels().zip(shown.pixels()));
    let errors = pairs.filter(|(source, _)| source[3] == 255).flat_map(|(a, b)| [0, 1, 2].map(|i| a[i].abs_diff(b[i])));
    let (sum, count) = errors.fold((0.0, 0.0), |(sum, count), error| (sum + f64::from(error).powi(2), count + 1.0));
    10.0 * (255.0 * 255.0 * count / sum).log10()
}

#[track_caller]
pub fn tool(folder: &Folder, program: &str, arguments: &str) -> Vec<u8> {
    let output =
        Command::new(program).args(arguments.split_whitespace()).current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

pub fn ffprobe(folder: &Folder, name: &str) -> Value {
    let arguments = format!("-v error -count_frames -show_streams -show_format -of json {name}");
    serde_json::from_slice(&tool(folder, "ffprobe", &arguments)).unwrap()
}

/// The frames of a square video.
pub fn play_video(folder: &Folder, name: &str, side: u32) -> Vec<RgbaImage> {
    let decoder = if name.ends_with("webm") { "-c:v libvpx-vp9" } else { "" };
    let to_rgb = "-sws_flags accurate_rnd+full_chroma_int -pix_fmt rgba";
    let bytes = tool(folder, "ffmpeg", &format!("-v error {decoder} -i {name} {to_rgb} -f rawvideo -"));
    bytes
        .chunks(4 * (side * side) as usize)
        .map(|frame| RgbaImage::from_raw(side, side, frame.to_vec()).unwrap())
        .collect()
}

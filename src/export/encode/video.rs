//! WebM and MP4, through the user's ffmpeg.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use crate::base::{Color, Error, Image, Result, bail};
use crate::export::Progress;
use crate::export::codec::{Codec, Quality};
use crate::export::color::bleed::bleed;
use crate::export::color::pixel::{Rgba, over};
use crate::export::file::{Sink, unwritten};
use crate::export::frame_source::FrameSource;
use crate::export::options::ExportOptions;
use crate::export::scratch::Scratch;
use crate::scene::Shot;

/// Encoders give other bytes for other numbers of threads, so this is fixed.
const COMMON: &str = "-an -threads 4 -fflags +bitexact -flags +bitexact -map_metadata -1 \
    -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";
const TO_YUV: &str = "scale=flags=lanczos+accurate_rnd+full_chroma_inp+bitexact:out_color_matrix";
/// A new ffmpeg takes the color tags from the frames, and an old one from the options, so both are given.
const TAGS: &str = "setparams=color_primaries=bt709:color_trc=iec61966-2-1:range=tv:colorspace";

/// The rate factor of a draft, and the share of a draft's bytes that the real encoding takes. Toon and smooth
/// characters all gave about this share with libvpx 1.12. A wrong share only costs another encoding.
pub const DRAFT_FACTOR: u32 = 30;
const DRAFT_SHARE: f64 = 0.53;

/// The codec's own setting for a level of quality. It rises as the level falls.
pub fn rate_factor(codec: Codec, level: u8) -> u32 {
    let coarseness = |worst: u32| worst * u32::from(100 - level) / 99;
    // At 0, H.264 would use a lossless profile that few players know.
    if codec == Codec::Mp4 { 6 + coarseness(45) } else { coarseness(63) }
}

/// What shows through the clear parts of an MP4.
pub fn backdrop(options: &ExportOptions) -> Color {
    options.matte.unwrap_or(Color::WHITE).with_alpha(1.0)
}

/// How an MP4 differs from the shot.
pub fn mp4_notes(shot: &Shot, options: &ExportOptions) -> impl Iterator<Item = String> {
    let [width, height] = shot.output().size.map(|side| side.next_multiple_of(2));
    let notes = [
        shot.spec().has_clear_background().then(|| {
            format!("MP4 has no alpha: the background is {}; --background sets another", backdrop(options).to_hex())
        }),
        ([width, height] != shot.output().size).then(|| format!("MP4 needs even sides: padded to {width}x{height}")),
    ];
    notes.into_iter().flatten()
}

pub fn encode(
    source: &FrameSource,
    codec: Codec,
    quality: Quality,
    options: &ExportOptions,
    out: &mut dyn Sink,
    progress: Progress,
) -> Result<()> {
    let (effort, passes) = match codec {
        Codec::Mp4 => ("", &["-movflags +faststart -f mp4 video"][..]),
        // Drawn frames have no noise for the encoder to filter out of its reference frames.
        _ => ("-cpu-used 3 -arnr-maxframes 0", &["-pass 1 -f null -", "-pass 2 -f webm video"][..]),
    };
    let settings = format!("{effort} -crf {}", rate_factor(codec, quality.level));
    let folder = run(source, codec, options, (&settings, passes), progress)?;
    File::open(folder.path().join("video")).and_then(|mut video| io::copy(&mut video, out)).map(drop).map_err(unwritten)
}

/// About how many bytes a WebM of [`DRAFT_FACTOR`] would have. It takes a tenth of the time of encoding one.
pub fn predict_webm(source: &FrameSource, options: &ExportOptions, progress: Progress) -> Result<f64> {
    let settings = format!("-deadline realtime -cpu-used 8 -crf {DRAFT_FACTOR}");
    let folder = run(source, Codec::Webm, options, (&settings, &["-f webm video"]), progress)?;
    Ok(DRAFT_SHARE * fs::metadata(folder.path().join("video")).map_err(unwritten)?.len() as f64)
}

fn encoder(source: &FrameSource, codec: Codec) -> String {
    let [width, height] = source.size();
    match codec {
        Codec::Mp4 => format!(
            "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,fillborders=right={}:bottom={},{TO_YUV}=bt709,{TAGS}=bt709 \
             -colorspace bt709 -c:v libx264 -pix_fmt yuv420p",
            width % 2,
            height % 2,
        ),
        // Telegram for Android reads video with alpha as BT.601, whatever it says.
        _ => format!(
            "-vf {TO_YUV}=bt601,{TAGS}=smpte170m -colorspace smpte170m -c:v libvpx-vp9 -pix_fmt {} -b:v 0 -row-mt 1",
            if source.has_clear_background() { "yuva420p" } else { "yuv420p" },
        ),
    }
}

/// Feeds the frames to ffmpeg once for each pass. The folder then holds the file `video`.
fn run(
    source: &FrameSource,
    codec: Codec,
    options: &ExportOptions,
    (settings, passes): (&str, &[&str]),
    progress: Progress,
) -> Result<Scratch> {
    let [width, height] = source.size();
    let encoder = encoder(source, codec);
    let rate = source.frames() as f64 / source.seconds();
    let input = format!("-f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {rate:.4} -i -");
    let backdrop = backdrop(options).to_bytes();
    let prepare = |image: Arc<Image>| match codec {
        _ if !source.has_clear_background() => Ok(image),
        Codec::Mp4 => {
            Ok(Arc::new(Image { pixels: image.pixels.iter().map(|&pixel| over(pixel, backdrop)).collect(), ..*image }))
        }
        _ => Ok(Arc::new(bleed(&image))),
    };
    let folder = Scratch::folder().map_err(unwritten)?;
    for (pass, output) in passes.iter().enumerate() {
        let mut ffmpeg = Ffmpeg::start(&format!("{input} {encoder} {settings} {COMMON} {output}"), &folder)?;
        let progress = |done, frames| progress((pass * frames + done) / passes.len(), frames);
        let fed = source.stream(&progress, prepare, |_, image| ffmpeg.send(&image.pixels));
        // If ffmpeg stopped early, its own words say more than a broken pipe does.
        ffmpeg.finish().and(fed)?;
    }
    Ok(folder)
}

/// Hands each frame of a video to `visit`.
pub fn decode(
    bytes: &[u8],
    codec: Codec,
    source: &FrameSource,
    mut visit: impl FnMut(&[Rgba]) -> Result<()>,
) -> Result<()> {
    let folder = Scratch::folder().map_err(unwritten)?;
    fs::write(folder.path().join("video"), bytes).map_err(unwritten)?;
    // ffmpeg's own VP9 decoder leaves out the alpha.
    let decoder = if codec == Codec::Webm { "-c:v libvpx-vp9" } else { "" };
    let [width, height] = source.size();
    let to_rgb = format!("scale=flags=accurate_rnd+full_chroma_int+bitexact,format=rgba,crop={width}:{height}:0:0");
    let mut ffmpeg = Ffmpeg::start(&format!("{decoder} -i video -vf {to_rgb} -f rawvideo -"), &folder)?;
    let mut pixels = vec![[0; 4]; width * height];
    let mut visited = Ok(());
    while visited.is_ok() && ffmpeg.receive(&mut pixels) {
        visited = visit(&pixels);
    }
    visited.and(ffmpeg.finish())
}

/// It runs in a folder of its own, so no name of the user's is ever on its command line.
struct Ffmpeg<'a> {
    child: Child,
    folder: &'a Scratch,
}

impl<'a> Ffmpeg<'a> {
    fn start(arguments: &str, folder: &'a Scratch) -> Result<Self> {
        let log = File::create(folder.path().join("log")).map_err(unwritten)?;
        let mut command = Command::new("ffmpeg");
        command.args(["-v", "error"]).args(arguments.split_whitespace()).current_dir(folder.path());
        match command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log).spawn() {
            Ok(child) => Ok(Self { child, folder }),
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                bail!("WebM and MP4 need ffmpeg, which is not on the PATH: install it, or write .webp or .apng")
            }
            Err(cause) => bail!("cannot run ffmpeg: {cause}"),
        }
    }

    fn send(&mut self, pixels: &[Rgba]) -> Result<()> {
        self.child.stdin.iter_mut().try_for_each(|input| input.write_all(pixels.as_flattened())).map_err(unwritten)
    }

    fn receive(&mut self, pixels: &mut [Rgba]) -> bool {
        self.child.stdout.as_mut().is_some_and(|output| output.read_exact(pixels.as_flattened_mut()).is_ok())
    }

    fn finish(mut self) -> Result<()> {
        drop(self.child.stdout.take());
        let status = self.child.wait().map_err(unwritten)?;
        let log = || fs::read_to_string(self.folder.path().join("log")).unwrap_or_default();
        if status.success() { Ok(()) } else { Err(Error::new(format!("ffmpeg failed ({status}): {}", log().trim()))) }
    }
}

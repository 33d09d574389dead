//! The other GIF encoders, fed with a folder of numbered PNGs.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use image::RgbaImage;

use crate::process::{Call, is_installed};
use crate::score::Score;

pub const FPS: f64 = 25.0;
/// Decibels above which no gain can be seen.
pub const ENOUGH: f64 = 50.0;

static HAS_GIFSKI: LazyLock<bool> = LazyLock::new(|| is_installed("gifski --version"));
static HAS_FFMPEG: LazyLock<bool> =
    LazyLock::new(|| is_installed("ffmpeg -version") && is_installed("gifsicle --version"));

pub struct Frames {
    folder: PathBuf,
    files: Vec<PathBuf>,
    pub pictures: Vec<RgbaImage>,
}

impl Frames {
    pub fn read(folder: &Path) -> Self {
        let mut files: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        files.sort();
        let pictures = files.iter().map(|file| image::open(file).unwrap().into_rgba8()).collect();
        Self { folder: folder.into(), files, pictures }
    }

    /// Has Limber write the frames of a command into a folder.
    pub fn render(command: &Call, folder: &Path) -> Self {
        _ = std::fs::remove_dir_all(folder);
        command.clone().to(folder.join("")).run();
        Self::read(folder)
    }

    /// A file beside the folder.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.folder.with_extension(format!("{name}.gif"))
    }

    pub fn score(&self, gif: &Path) -> Score {
        Score::of(gif, &self.pictures, FPS)
    }

    /// With its default quality; the score and the seconds.
    pub fn gifski(&self, runs: usize) -> Option<(Score, f64)> {
        let (out, width) = (self.beside("gifski"), self.pictures[0].width());
        let call = Call::new(&format!("gifski --quiet --fps {FPS} --width {width}")).to(&out);
        let seconds = HAS_GIFSKI.then(|| self.files.iter().fold(call, Call::and).seconds(runs))?;
        Some((self.score(&out), seconds))
    }

    /// One palette and no dither, which is the smallest that ffmpeg makes of such pictures; then gifsicle.
    pub fn ffmpeg(&self) -> Option<(Score, f64)> {
        let out = self.beside("gifsicle");
        let ffmpeg = Call::new(&format!("ffmpeg -y -loglevel error -framerate {FPS} -i"))
            .and(self.folder.join("%04d.png"))
            .with("-lavfi split[frames][copy];[copy]palettegen[colors];[frames][colors]paletteuse=dither=none")
            .and(&out);
        let seconds = HAS_FFMPEG.then(|| ffmpeg.seconds(1) + Call::new("gifsicle -O3 --batch").and(&out).seconds(1))?;
        Some((self.score(&out), seconds))
    }
}

//! `limber sheet`.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use super::choices::among;
use super::options::{Input, number};
use super::paths::{Claims, file_safe, is_folder};
use super::progress;
use crate::base::{Result, bail, limits, say};
use crate::export::{SheetOptions, write_sheet};

const DIRECTIONS: [(&str, usize); 5] = [("1", 1), ("2", 2), ("4", 4), ("8", 8), ("16", 16)];

#[derive(Args)]
pub struct Sheet {
    #[command(flatten)]
    input: Input,
    /// The first page; PATH.json describes it [default: out/FILE.png]
    #[arg(long, short, value_name = "PATH.png")]
    output: Option<PathBuf>,
    /// Show each shot facing this many ways; 8 are s, sw, w, nw, n, ne, e, se
    #[arg(long, value_name = "N", value_parser = among("number of directions", DIRECTIONS))]
    directions: Option<usize>,
    /// Degrees that the camera looks down [default: the shot's, or 30 with --directions]
    #[arg(long, allow_negative_numbers = true, value_parser = |text: &str| number(text, -90.0, 90.0))]
    pitch: Option<f64>,
    /// Remove root motion
    #[arg(long)]
    in_place: bool,
    /// Shots or clips that repeat, beside those that say so; repeats
    #[arg(long = "loop", value_name = "GLOB")]
    loops: Vec<String>,
    /// A fixed scale, so that characters match; the frame is then as large as it must be
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 1e-3, 1e6))]
    pixels_per_meter: Option<f64>,
    /// Trim frames, merge duplicates and pack them, in place of a grid
    #[arg(long)]
    pack: bool,
    /// Frames in a row of the grid [default: a square]
    #[arg(long, value_name = "N", conflicts_with = "pack", value_parser = value_parser!(u16).range(1..))]
    columns: Option<u16>,
    /// Clear pixels between frames [default: 0, or 2 with --pack]
    #[arg(long, value_name = "PIXELS")]
    padding: Option<u8>,
    /// Times that a frame's edge is repeated around it [default: 0, or 1 with --pack]
    #[arg(long, value_name = "PIXELS")]
    extrude: Option<u8>,
    /// The longest side of a page
    #[arg(long, value_name = "PIXELS", default_value_t = 4096, value_parser = value_parser!(u16).range(1..=limits::PICTURE_SIDE as i64))]
    max_page: u16,
    /// A socket or joint whose position each frame lists; repeats [default: the first actor's sockets]
    #[arg(long = "socket", value_name = "NAME")]
    sockets: Vec<String>,
    /// Also write a normal map, PATH_n.png
    #[arg(long)]
    normals: bool,
    /// Also write a Godot SpriteFrames resource, PATH.tres
    #[arg(long)]
    godot: bool,
}

impl Sheet {
    pub fn run(&self) -> Result<()> {
        let project = self.input.load()?;
        let stem = file_safe(&self.input.file.file_stem().unwrap_or_default().to_string_lossy());
        let output = self.output.clone().unwrap_or_else(|| "out/".into());
        let text = output.to_string_lossy();
        if text.contains("{shot}") {
            bail!(
                "a sheet holds all its shots, so its name has no {{shot}}; for one each, run it with --shot or --clip"
            );
        }
        let path = if is_folder(&text) { output.join(format!("{stem}.png")) } else { output.clone() };
        let options = SheetOptions {
            directions: self.directions,
            pitch: self.pitch.map(|pitch| pitch as f32),
            in_place: self.in_place,
            loops: self.loops.clone(),
            size: self.input.options.settings().size,
            pixels_per_meter: self.pixels_per_meter.map(|scale| scale as f32),
            packed: self.pack,
            columns: self.columns.map(usize::from),
            padding: self.padding.map_or(2 * usize::from(self.pack), usize::from),
            extrude: self.extrude.map_or(usize::from(self.pack), usize::from),
            max_page: self.max_page.into(),
            sockets: self.sockets.clone(),
            normals: self.normals,
            godot: self.godot,
        };
        let mut claims = Claims::default();
        claims.protect(&project.files);
        let mut files = Vec::new();
        let mut announce = |path: &Path| claims.claim(path).map(|()| files.push(path.to_owned()));
        let notes =
            progress::during(&stem, |progress| write_sheet(&project.shots, &path, &options, &mut announce, progress))?;
        notes.iter().for_each(|note| say!("note: {note}"));
        files.iter().try_for_each(|file| super::print(file.display()))
    }
}

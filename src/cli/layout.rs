//! The options of `sheet` and `batch` that say how a sprite sheet is laid out.

use clap::{Args, value_parser};

use super::choices::among;
use super::options::number;
use crate::base::limits;
use crate::export::SheetOptions;

const DIRECTIONS: [(&str, usize); 5] = [("1", 1), ("2", 2), ("4", 4), ("8", 8), ("16", 16)];

#[derive(Args, Default, PartialEq)]
pub struct SheetArgs {
    /// Show each shot facing this many ways; 8 are s, sw, w, nw, n, ne, e, se
    #[arg(long, value_name = "N", value_parser = among("number of directions", DIRECTIONS))]
    directions: Option<usize>,
    /// Degrees that the camera looks down [default: the shot's, or 30 with --directions]
    #[arg(long, allow_negative_numbers = true, value_parser = |text: &str| number(text, -90.0, 90.0))]
    pitch: Option<f64>,
    /// Remove root motion
    #[arg(long)]
    in_place: bool,
    /// Shots or clips that repeat, beside those that say so; repeats, and takes commas, * and ?
    #[arg(long = "loop", value_name = "GLOB")]
    loops: Vec<String>,
    /// A fixed scale, so that characters match; the frame is then as large as it must be
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 1e-3, 1e6))]
    pixels_per_meter: Option<f64>,
    /// Fit each frame by itself into the size, in place of the whole motion; the JSON says where in its cell each lies
    #[arg(long, conflicts_with = "pixels_per_meter")]
    tight: bool,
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
    /// The longest side of a page [default: 4096]
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u16).range(1..=limits::PICTURE_SIDE as i64))]
    max_page: Option<u16>,
    /// A socket or joint whose position each frame lists; repeats [default: the first actor's sockets]
    #[arg(long = "socket", value_name = "NAME")]
    sockets: Vec<String>,
    /// Also write a normal map, PATH_n.png
    #[arg(long)]
    normals: bool,
    /// Also write a map of depth, PATH_d.png
    #[arg(long)]
    depth: bool,
    /// A part or prop to draw by itself, in PATH_part_NAME.png, with what hides it cut out; repeats, and takes commas, * and ?
    #[arg(long = "part", value_name = "GLOB")]
    parts: Vec<String>,
    /// Also write a Godot SpriteFrames resource, PATH.tres
    #[arg(long)]
    godot: bool,
}

impl SheetArgs {
    /// `size` is that of a frame, if one was given.
    pub fn options(&self, size: Option<[usize; 2]>) -> SheetOptions {
        SheetOptions {
            directions: self.directions,
            pitch: self.pitch.map(|pitch| pitch as f32),
            in_place: self.in_place,
            loops: self.loops.clone(),
            size,
            pixels_per_meter: self.pixels_per_meter.map(|scale| scale as f32),
            packed: self.pack,
            columns: self.columns.map(usize::from),
            padding: self.padding.map_or(2 * usize::from(self.pack), usize::from),
            extrude: self.extrude.map_or(usize::from(self.pack), usize::from),
            max_page: self.max_page.map_or(4096, usize::from),
            sockets: self.sockets.clone(),
            normals: self.normals,
            depth: self.depth,
            parts: self.parts.clone(),
            tight: self.tight,
            godot: self.godot,
        }
    }
}

//! Limber beside whichever peers are installed, on the same work:
//!
//!     cargo bench --bench peers -- Fox.glb:Walk CesiumMan.glb Knight.glb:Cheer --sheet Knight.glb
//!
//! It looks for `blender` (with `xvfb-run`), `gifski`, `ffmpeg`, `gifsicle`, GNU `time`, and Python's `moderngl` and
//! `trimesh`. A peer that is missing is named and its rows are left empty.

mod emotes;
mod gifs;
mod models;
mod process;
mod scaling;
mod score;
mod sprites;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Arguments {
    /// Textured glTF files, each with the name of a clip after a colon if it has several
    #[arg(value_name = "MODEL[:CLIP]")]
    models: Vec<String>,
    /// A model to make sprite sheets of, with all its clips
    #[arg(long, value_name = "MODEL")]
    sheet: Option<PathBuf>,
    /// The parts to run [default: all]
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// The style of the models' GIFs
    #[arg(long, default_value = "toon")]
    style: String,
    /// Where to leave the pictures, to look at them [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Process,
    Frame,
    Gif,
    Flicker,
    Discord,
    Telegram,
    Emotes,
    Scaling,
    Sheet,
}

fn main() {
    let arguments = Arguments::parse();
    let temporary = tempfile::tempdir().unwrap();
    let folder = std::path::absolute(arguments.keep.as_deref().unwrap_or(temporary.path())).unwrap();
    let wants = |part| arguments.only.is_empty() || arguments.only.contains(&part);
    for model in arguments.models.iter().map(|text| models::Model::new(text, &arguments.style, &folder)) {
        println!("\n{}", model.name);
        if wants(Part::Process) {
            model.whole_process();
        }
        if wants(Part::Frame) {
            model.one_frame();
            model.cast_shadows();
        }
        if wants(Part::Gif) {
            model.gif();
        }
        if wants(Part::Flicker) {
            model.flicker();
        }
    }
    if wants(Part::Discord) {
        emotes::discord(&folder);
    }
    if wants(Part::Telegram) {
        emotes::telegram(&folder);
    }
    if wants(Part::Emotes) {
        emotes::sizes(&folder);
    }
    if wants(Part::Scaling) {
        scaling::run(&folder);
    }
    if let Some(model) = arguments.sheet.filter(|_| wants(Part::Sheet)) {
        models::sheet(&model, &folder);
    }
    if let Ok(load) = std::fs::read_to_string("/proc/loadavg") {
        println!("\nThe machine's load was {}", load.split(' ').next().unwrap_or_default());
    }
}

//! Times art: a flat picture and a 4,000-pixel PSD of 100 layers to an emote, memes, a border, and SVGs of 50 and 500
//! layers to a picture.
//!
//! Run with `cargo bench --bench art`. Peak memory is measured only on Linux.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const SIDE: i32 = 4000;
const RUNS: usize = 3;
const PAIRS: usize = 15;
/// The left, top, right and bottom of a layer.
type Bounds = [i32; 4];
const CANVAS: Bounds = [0, 0, SIDE, SIDE];

/// Each group's name, its bounds, and how many layers it has. The figure faces the viewer.
const PARTS: [(&str, Bounds, i32); 6] = [
    ("leg R", [1560, 2500, 1960, 3900], 12),
    ("leg L", [2040, 2500, 2440, 3900], 12),
    ("body", [1400, 1350, 2600, 2800], 20),
    ("arm R", [1130, 1500, 1530, 2750], 12),
    ("arm L", [2470, 1500, 2870, 2750], 12),
    ("head", [1300, 100, 2700, 1500], 32),
];

/// Appends one row in PackBits: zeros, then `values`, then zeros.
fn pack_row(row: &mut Vec<u8>, before: i32, values: &[u8], after: i32) {
    let zeros = |row: &mut Vec<u8>, count: i32| {
        for start in (0..count).step_by(128) {
            row.extend([(1 - (count - start).min(128)) as u8, 0]);
        }
    };
    zeros(row, before);
    for run in values.chunks(128) {
        if run.iter().all(|&value| value == run[0]) {
            row.extend([(1 - run.len() as i32) as u8, run[0]]);
        } else {
            row.push(run.len() as u8 - 1);
            row.extend(run);
        }
    }
    zeros(row, after);
}

/// One channel of an ellipse that fills `shape`, in a layer with the bounds `stored`. Grain keeps it from packing.
fn channel(stored: Bounds, shape: Bounds, value: u8, grain: u8) -> Vec<u8> {
    let [left, top, right, bottom] = shape;
    let mut lengths = vec![0, 1];
    let mut rows = Vec::new();
    for y in stored[1]..stored[3] {
        let height = f64::from(2 * y + 1 - top - bottom) / f64::from(bottom - top);
        let half = (f64::from(right - left) / 2.0 * (1.0 - height * height).max(0.0).sqrt()) as i32;
        let columns = (left + right) / 2 - half..(left + right) / 2 + half;
        let values: Vec<u8> = columns.clone().map(|x| value ^ ((x * 7 + y * 13) as u8 & grain)).collect();
        let start = rows.len();
        pack_row(&mut rows, columns.start - stored[0], &values, stored[2] - columns.end);
        lengths.extend(((rows.len() - start) as u16).to_be_bytes());
    }
    [lengths, rows].concat()
}

fn section(data: &[u8]) -> Vec<u8> {
    [&(data.len() as u32).to_be_bytes(), data].concat()
}

#[derive(Default)]
struct Psd {
    count: u16,
    records: Vec<u8>,
    pixels: Vec<u8>,
}

impl Psd {
    /// `style` is the blend mode's key, the opacity and the clipping. `channels` start with alpha.
    fn add(&mut self, name: &str, bounds: Bounds, style: &[u8; 6], channels: &[Vec<u8>], blocks: &[u8]) {
        let [left, top, right, bottom] = bounds;
        self.count += 1;
        self.records.extend([top, left, bottom, right].map(i32::to_be_bytes).concat());
        self.records.extend((channels.len() as u16).to_be_bytes());
        for (number, data) in (-1i16..).zip(channels) {
            self.records.extend(number.to_be_bytes());
            self.records.extend((data.len() as u32).to_be_bytes());
            self.pixels.extend(data);
        }
        let mut extra = [&[0; 8], &[name.len() as u8][..], name.as_bytes()].concat();
        extra.resize(extra.len().next_multiple_of(4), 0);
        extra.extend(blocks);
        self.records.extend([b"8BIM".as_slice(), style, &[0, 0], &section(&extra)].concat());
    }

    fn add_section(&mut self, name: &str, kind: u8) {
        self.add(name, [0; 4], b"norm\xff\0", &[], &[b"8BIMlsct".as_slice(), &section(&[0, 0, 0, kind])].concat());
    }

    /// A part's first layer fills it, and the others are smaller patches, many of them shading.
    fn add_part(&mut self, name: &str, [left, top, right, bottom]: Bounds, layers: i32) {
        self.add_section("</Layer group>", 3);
        for index in 0..layers {
            let inset = |step: i32, side: i32| if index == 0 { 0 } else { side * (2 + index * step % 7) / 20 };
            let [width, height] = [right - left, bottom - top];
            let shape =
                [left + inset(1, width), top + inset(2, height), right - inset(3, width), bottom - inset(5, height)];
            // Some programs store a layer at the size of the canvas, however little is on it.
            let stored = if index % 8 == 1 { CANVAS } else { shape };
            let style = match index {
                1 | 2 => b"mul \x80\x01",
                3 => b"scrn\x80\x01",
                _ => b"norm\xff\0",
            };
            let color = [240 - index * 3, 180 - index * 5, 120 + index * 4].map(|value| value as u8);
            let [red, green, blue] = color.map(|value| channel(stored, shape, value, 7));
            let channels = [channel(stored, shape, 255, 0), red, green, blue];
            self.add(&format!("paint {index}"), stored, style, &channels, &[]);
        }
        self.add_section(name, 1);
    }
}

fn character() -> Vec<u8> {
    let mut psd = Psd::default();
    for (name, bounds, layers) in PARTS {
        psd.add_part(name, bounds, layers);
    }
    let layers = section(&[&psd.count.to_be_bytes(), &psd.records[..], &psd.pixels].concat());
    let header = [b"8BPS\0\x01\0\0\0\0\0\0\0\x03".as_slice(), &SIDE.to_be_bytes().repeat(2), &[0, 8, 0, 3]].concat();
    // The merged picture is black: its three planes are stored as one that is three times as high.
    let merged = channel([0, 0, SIDE, 3 * SIDE], [0, 0, 0, 1], 0, 0);
    [header, vec![0; 8], section(&[layers, vec![0; 4]].concat()), merged].concat()
}

fn svg(layers: usize) -> String {
    let layer = |index: usize| {
        let [x, y] = [index * 37 % 900 + 50, index * 91 % 900 + 50];
        format!("<g id='spot{index}'><circle cx='{x}' cy='{y}' r='40' fill='teal' stroke='black'/></g>")
    };
    let layers: String = (0..layers).map(layer).collect();
    format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1000 1000'>{layers}</svg>")
}

fn peak_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}

/// The seconds and the megabytes that a command takes.
fn run(folder: &Path, arguments: &str) -> (f64, Option<f64>) {
    let mut peak = None;
    let start = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_limber"));
    let mut child = command.args(arguments.split(' ')).current_dir(folder).stdout(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        peak = peak_megabytes(child.id()).or(peak);
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(child.wait().unwrap().success(), "{arguments}");
    (start.elapsed().as_secs_f64(), peak)
}

/// Prints a row, and gives the best time in seconds.
fn measure(what: &str, folder: &Path, arguments: &str, target: &str) -> f64 {
    let (best, peak) = (0..RUNS).map(|_| run(folder, arguments)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    let peak = peak.map_or(String::new(), |peak| format!("{peak:5.0} MB"));
    println!("{what:<34} {best:6.2} s  {peak}   {target}");
    best
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let hero = image::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/art/hero.png")).unwrap();
    for factor in [1, 4] {
        let [width, height] = [hero.width(), hero.height()].map(|side| side * factor);
        hero.resize_exact(width, height, image::imageops::Triangle).save(folder.join("a.png")).unwrap();
        let what = format!("Flat {width} by {height} to an emote");
        measure(&what, folder, "render a.png --emote dance --for discord", "(target 1 s)");
    }

    hero.save(folder.join("a.png")).unwrap();
    for meme in ["petpet", "deal_with_it", "explode", "rain"] {
        measure(
            &format!("A picture to the meme {meme}"),
            folder,
            &format!("render a.png --meme {meme} --for discord"),
            "(target 0.2 s)",
        );
    }
    std::fs::write(folder.join("a.lua"), "shot { actor { figure = require 'limber.humanoid' {} } }").unwrap();
    for size in [128, 512] {
        // In turn, since a shared machine's speed drifts by more than a border costs.
        let ratio = |_| {
            let [plain, bordered] = ["", " --border"]
                .map(|more| run(folder, &format!("render a.lua --emote dance --duration 4 --size {size}{more}")).0);
            bordered / plain
        };
        let mut ratios: Vec<f64> = (0..PAIRS).map(ratio).collect();
        ratios.sort_by(f64::total_cmp);
        println!(
            "{:<34} {:6.2} times as long   (target 1.15)",
            format!("A border at {size} pixels"),
            ratios[PAIRS / 2]
        );
    }

    let psd = character();
    let what = format!("PSD of {} MB to an emote", psd.len() >> 20);
    std::fs::write(folder.join("a.psd"), psd).unwrap();
    measure(&what, folder, "render a.psd --emote wave --for discord", "(target 3 s, 1024 MB)");

    let [few, many] = [50, 500].map(|layers| {
        std::fs::write(folder.join("a.svg"), svg(layers)).unwrap();
        measure(&format!("SVG of {layers} layers to a picture"), folder, "render a.svg -o a.png", "")
    });
    println!("{:<34} {:6.1} times as long   (target 13)", "ten times the layers", many / few);
}

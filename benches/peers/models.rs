//! Fifty frames of a model at 512 × 512, and sheets of all its clips.

use std::path::{Path, PathBuf};

use limber::{Script, bench};

use crate::gifs::{FPS, Frames};
use crate::process::{Call, best_of, is_installed, project_file};

const FRAMES: usize = 50;
const SIZE: usize = 512;

pub struct Model {
    pub name: String,
    file: PathBuf,
    clip: String,
    style: String,
    folder: PathBuf,
}

impl Model {
    pub fn new(text: &str, style: &str, folder: &Path) -> Self {
        let (file, clip) = text.rsplit_once(':').filter(|_| !Path::new(text).exists()).unwrap_or((text, ""));
        let file = std::path::absolute(file).unwrap();
        let name: String = file.file_stem().unwrap().to_string_lossy().into();
        let folder = folder.join(&name);
        std::fs::create_dir_all(&folder).unwrap();
        Self { name, file, clip: clip.into(), style: style.into(), folder }
    }

    /// Writes a script that repeats the clip for exactly the frames wanted.
    fn script(&self, style: &str, has_cast_shadows: bool) -> PathBuf {
        let clip = if self.clip.is_empty() { "1".into() } else { format!("{:?}", self.clip) };
        let text = format!(
            "local model = import {:?}
            shot {{
              size = {SIZE}, fps = {FPS}, duration = {FRAMES} / {FPS}, loop = true, style = {style:?},
              cast_shadows = {has_cast_shadows},
              actor {{ figure = model, play = clip {{ model.clips[{clip}], loop = true }} }},
            }}",
            self.file.file_name().unwrap()
        );
        let path = self.folder.join(format!("{style}.lua"));
        std::fs::copy(&self.file, self.folder.join(self.file.file_name().unwrap())).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    }

    fn render(&self) -> Call {
        Call::limber("render").and(self.script(&self.style, false))
    }

    pub fn flicker(&self) {
        let render = Call::limber("render").and(&self.file);
        let render = if self.clip.is_empty() { render } else { render.with("--clip").and(&self.clip) };
        crate::sprites::flicker(&render, &self.folder);
    }

    pub fn whole_process(&self) {
        let ours = self.render().to(self.folder.join("limber.gif"));
        let (seconds, megabytes) = (ours.seconds(7), ours.seconds_and_megabytes().1);
        println!("  file to GIF    Limber                {seconds:7.3} s {megabytes:5.0} MB");
        if !is_installed("xvfb-run --auto-servernum blender --version") {
            return;
        }
        let frames = self.folder.join("blender");
        let (rendering, megabytes) = Call::new("xvfb-run --auto-servernum blender --background --factory-startup")
            .with("--python-exit-code 1 --python")
            .and(project_file("benches/peers/blender.py"))
            .with(&format!("-- {SIZE} {FPS} {FRAMES}"))
            .and(&self.file)
            .and(&self.clip)
            .and(&frames)
            .seconds_and_megabytes();
        if let Some(theirs) = Frames::read(&frames).gifski(1).map(|(_, encoding)| rendering + encoding) {
            let ratio = theirs / seconds;
            println!(
                "                 Blender, then gifski  {theirs:7.3} s {megabytes:5.0} MB   {ratio:.0} times as long"
            );
        }
    }

    /// One frame after another, so that each must use all cores by itself.
    pub fn one_frame(&self) {
        let script = Script::load(self.script("smooth", false), &[]).unwrap();
        let shot = script.shots().next().unwrap();
        let pictures = || (0..FRAMES).map(|frame| shot.render(frame as f64 / FPS).unwrap());
        let ours = best_of(15, || pictures().for_each(drop)) / FRAMES as f64 * 1e3;
        let drawn = pictures().map(|picture| picture.pixels().iter().filter(|pixel| pixel[3] > 0).count());
        let drawn = drawn.sum::<usize>() / FRAMES;
        println!("  one frame      Limber                {ours:7.2} ms {drawn:6} pixels drawn");
        let peer = Call::new("python3").and(project_file("benches/peers/llvmpipe.py"));
        match peer.with(&format!("{SIZE} {FRAMES}")).and(&self.file).try_run() {
            Ok(said) => {
                let numbers: Vec<f64> = said.split_whitespace().map(|word| word.parse().unwrap()).collect();
                let (theirs, drawn, ratio) = (numbers[0], numbers[1], numbers[0] / ours);
                println!(
                    "                 llvmpipe              {theirs:7.2} ms {drawn:6} pixels drawn   {ratio:.1} times as long"
                );
            }
            Err(cause) => println!("  (llvmpipe left out: {})", cause.lines().last().unwrap_or_default()),
        }
    }

    pub fn cast_shadows(&self) {
        let scripts = [false, true]
            .map(|has_cast_shadows| Script::load(self.script(&self.style, has_cast_shadows), &[]).unwrap());
        // In turns, so that a change in the machine's speed falls on both.
        let mut best = [f64::INFINITY; 2];
        for turn in 0..30 {
            let shot = scripts[turn % 2].shots().next().unwrap();
            let seconds = best_of(1, || (0..FRAMES).for_each(|frame| drop(shot.render(frame as f64 / FPS).unwrap())));
            best[turn % 2] = best[turn % 2].min(seconds);
        }
        let [without, with] = best;
        println!("  cast shadows   {:.2} times as long", with / without);
    }

    pub fn gif(&self) {
        let frames = Frames::render(&self.render(), &self.folder.join("frames"));
        let script = Script::load(self.script(&self.style, false), &[]).unwrap();
        let encode = bench::gif_encoder(script.shots().next().unwrap()).unwrap();
        let seconds = best_of(9, || encode().unwrap());
        std::fs::write(frames.beside("limber"), encode().unwrap()).unwrap();
        let ours = frames.score(&frames.beside("limber"));
        println!("  GIF            Limber                {seconds:7.3} s {ours}");
        if let Some((theirs, took)) = frames.ffmpeg() {
            let (saving, gain) = (100.0 * (1.0 - ours.bytes as f64 / theirs.bytes as f64), ours.psnr - theirs.psnr);
            println!(
                "                 ffmpeg, then gifsicle {took:7.3} s {theirs}   Limber: {saving:.0}% smaller, {gain:+.1} dB"
            );
        }
        if let Some((theirs, took)) = frames.gifski(3) {
            println!(
                "                 gifski                {took:7.3} s {theirs}   {:.0} times as long",
                took / seconds
            );
            let fitted = frames.beside("fitted");
            let took = self.render().with(&format!("--max-bytes {}", theirs.bytes)).to(&fitted).seconds(1);
            let ours = frames.score(&fitted);
            println!("                 Limber at that size   {took:7.3} s {ours}   {:+.1} dB", ours.psnr - theirs.psnr);
        }
    }
}

pub fn sheet(model: &Path, folder: &Path) {
    println!("\nSheets of {}: every clip, 8 directions, 128 pixels, 30 fps", model.file_name().unwrap().display());
    for (name, option) in [("grid", ""), ("packed", "--pack")] {
        let call = Call::limber("sheet --directions 8 --size 128 --fps 30").with(option).and(model);
        let (seconds, megabytes) = call.to(folder.join(name).join("sheet.png")).seconds_and_megabytes();
        println!("  {name:<8} {seconds:5.1} s {megabytes:5.0} MB");
    }
}

//! The stock emotes, as `scripts/emote_pack.lua` stages them.

use std::path::Path;

use limber::Script;

use crate::gifs::{ENOUGH, Frames};
use crate::process::{Call, is_installed, project_file};

const PACK: &str = "scripts/emote_pack.lua";

fn emotes() -> Vec<(String, Call)> {
    let render = |name: &str| Call::limber("render").and(project_file(PACK)).with("--shot").and(name);
    let script = Script::load(project_file(PACK), &[]).unwrap();
    script.shots().map(|shot| (shot.name().to_owned(), render(shot.name()))).collect()
}

/// From a script of its own, with nothing but the mascot in it.
fn alone(name: &str, folder: &Path) -> Call {
    let (script, play) = (folder.join("emote.lua"), format!("require('limber.emotes').{name}"));
    let text = format!("shot {{ actor {{ figure = require 'limber.humanoid' {{}}, play = {play} }} }}");
    std::fs::write(&script, text).unwrap();
    Call::limber("render").and(script)
}

pub fn telegram(folder: &Path) {
    println!("\nScript to Telegram sticker, whole process");
    for name in ["wave", "cheer", "dance"].into_iter().filter(|_| is_installed("ffmpeg -version")) {
        let seconds = alone(name, folder).with("--for telegram").to(folder.join("telegram.webm")).seconds(1);
        println!("  {name:<8} {seconds:5.1} s");
    }
}

pub fn discord(folder: &Path) {
    let time = |(name, _): (String, Call)| {
        (alone(&name, folder).with("--for discord").to(folder.join("discord.gif")).seconds(5), name)
    };
    let mut times: Vec<(f64, String)> = emotes().into_iter().map(time).collect();
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!("\nScript to Discord GIF, whole process, for each of {} emotes", times.len());
    for (rank, place) in [("quickest", 0), ("median", times.len() / 2), ("slowest", times.len() - 1)] {
        println!("  {rank:<8} {:5.0} ms  {}", times[place].0 * 1e3, times[place].1);
    }
}

/// Limber gets as many bytes as a peer took, and must reach that peer's PSNR with them.
pub fn sizes(folder: &Path) {
    println!("\nThe stock emotes at 128 pixels");
    let emotes = emotes();
    for background in ["transparent", "#313338"] {
        // For each peer: its bytes, the bytes of Limber's default, and Limber's margins in decibels.
        let mut totals = [("gifski", 0, 0, Vec::new()), ("ffmpeg, then gifsicle", 0, 0, Vec::new())];
        for (name, call) in &emotes {
            let call = call.clone().with(&format!("--size 128 --background {background}"));
            let frames = Frames::render(&call, &folder.join(background.trim_start_matches('#')).join(name));
            let ours = |options: &str| {
                call.clone().with(options).to(frames.beside("limber")).try_run().ok()?;
                Some(frames.score(&frames.beside("limber")))
            };
            let default = ours("").unwrap();
            for (peer, total) in [frames.gifski(1), frames.ffmpeg()].into_iter().zip(&mut totals) {
                let Some((theirs, _)) = peer else { continue };
                let psnr = ours(&format!("--quality 100 --max-bytes {}", theirs.bytes)).map_or(0.0, |score| score.psnr);
                (total.1, total.2) = (total.1 + theirs.bytes, total.2 + default.bytes);
                total.3.push((psnr - theirs.psnr.min(ENOUGH), name));
            }
        }
        for (peer, theirs, ours, mut margins) in totals.into_iter().filter(|total| total.1 > 0) {
            margins.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (wins, (least, name)) = (margins.iter().filter(|margin| margin.0 >= 0.0).count(), margins[0]);
            println!(
                "  {background:<11} {peer:<21} {:5} kB, Limber's defaults {:5} kB; at its size Limber is as true in {wins} of {}, \
                 median {:+.1} dB, least {least:+.1} dB ({name})",
                theirs / 1000,
                ours / 1000,
                margins.len(),
                margins[margins.len() / 2].0,
            );
        }
    }
}

//! `limber render`.

use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::options::{Input, number};
use crate::base::{Color, Result, bail, limits};
use crate::export;
use crate::scene::Shot;

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    input: Input,
    /// A file (.gif, or .png for a still), a folder ending in / for numbered PNGs, or a pattern with {shot} [default: out/{shot}.gif]
    #[arg(long, short, value_name = "PATH")]
    output: Option<String>,
    /// Play once instead of repeating
    #[arg(long)]
    once: bool,
    /// The time of a still [default: the poster frame]
    #[arg(long, value_name = "T", value_parser = |text: &str| number(text, 0.0, limits::SECONDS))]
    at: Option<f64>,
    /// In a GIF, the least alpha (1 to 255) that is drawn
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = clap::value_parser!(u8).range(1..))]
    alpha_threshold: u8,
    /// In a GIF, the color that partly clear pixels are blended with
    #[arg(long, value_name = "COLOR", value_parser = Color::parse)]
    matte: Option<Color>,
}

/// A name as part of a file's name, which it cannot lead out of its folder.
pub(super) fn file_safe(name: &str) -> String {
    let safe: String = name
        .chars()
        .map(|letter| if letter.is_control() || r#"/\:*?"<>|"#.contains(letter) { '_' } else { letter })
        .collect();
    if safe.trim_matches('.').is_empty() { format!("_{safe}") } else { safe }
}

impl Render {
    fn path(&self, shot: &Shot, is_alone: bool) -> Result<PathBuf> {
        let pattern = match self.output.as_deref().unwrap_or("out/{shot}.gif") {
            pattern if is_alone || pattern.contains("{shot}") => pattern.to_owned(),
            folder if folder.ends_with('/') || Path::new(folder).extension().is_none() => {
                format!("{}/{{shot}}.gif", folder.trim_end_matches('/'))
            }
            file => {
                bail!("several shots cannot share {file}; pick one with --shot or --clip, or put {{shot}} in the path")
            }
        };
        Ok(pattern.replace("{size}", &shot.spec.size[0].to_string()).replace("{shot}", &file_safe(shot.name())).into())
    }

    pub fn run(&self) -> Result<()> {
        let project = self.input.load()?;
        let paths: Vec<PathBuf> =
            project.shots.iter().map(|shot| self.path(shot, project.shots.len() == 1)).collect::<Result<_>>()?;
        for (index, path) in paths.iter().enumerate() {
            if paths[..index].contains(path) {
                bail!("two shots would be written to {}; rename one", path.display());
            }
            if path.canonicalize().is_ok_and(|path| {
                project.files.iter().any(|input| input.canonicalize().is_ok_and(|input| input == path))
            }) {
                bail!("{} is one of the inputs; choose another name", path.display());
            }
        }
        let options = export::Options {
            once: self.once,
            alpha_threshold: self.alpha_threshold,
            matte: self.matte,
            at: self.at,
            ..Default::default()
        };
        for (shot, path) in project.shots.iter().zip(&paths) {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::no_length().with_style(style).with_message(shot.name().to_owned());
            let progress = |done: usize, total: usize| {
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            };
            let written = export::write(shot, path, &options, &progress);
            bar.finish_and_clear();
            written?.notes.iter().for_each(|note| eprintln!("note: {}: {note}", shot.name()));
            super::print(path.display())?;
        }
        Ok(())
    }
}

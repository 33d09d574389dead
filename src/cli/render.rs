//! `limber render`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::choices::among;
use super::encoding::{EncodingArgs, sizes};
use super::options::{InputArgs, load, number};
use super::paths::{Claims, fill, is_folder, own_or_free};
use super::progress;
use crate::base::{Notes, Result, bail, limits, names};
use crate::export;
use crate::export::{Outcome, Platform, gallery, is_gallery, write_file};
use crate::formats::write_pictures;
use crate::project::Project;
use crate::scene::Shot;

#[derive(Args)]
pub struct RenderCommand {
    #[command(flatten)]
    input: InputArgs,
    /// A file (.gif, .apng, .webp, .webm, .mp4, or .png for a still), a folder ending in / for numbered PNGs,
    /// or a pattern with {shot} and {size} [default: out/{shot}.gif]
    #[arg(long, short, value_name = "PATH")]
    output: Option<String>,
    /// Meet a platform's limits on format, size, frames, time and bytes
    #[arg(long = "for", value_name = "PLATFORM", value_parser = among("platform", Platform::by_name()))]
    platform: Option<&'static Platform>,
    /// The time of a still [default: the poster frame]
    #[arg(long, value_name = "T", value_parser = |text: &str| number(text, 0.0, limits::SECONDS))]
    at: Option<f64>,
    /// Render again whenever the file, or anything that it reads, is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    encoding: EncodingArgs,
}

impl RenderCommand {
    fn pattern(&self, has_one_shot: bool, has_one_size: bool) -> Result<String> {
        let ending = self.platform.map_or("gif", |platform| self.encoding.ending(platform));
        let size = if has_one_size { "" } else { "_{size}" };
        let within = |folder: &str| format!("{}/{{shot}}{size}.{ending}", folder.trim_end_matches('/'));
        let Some(output) = &self.output else { return Ok(within("out")) };
        let names_shots = output.contains("{shot}");
        // Without a platform, a folder for one shot is a folder of its frames.
        if is_folder(output) && (self.platform.is_some() || !has_one_shot && !names_shots) {
            return Ok(within(output));
        }
        if !has_one_shot && !names_shots {
            bail!("several shots cannot share {output}; pick one with --shot or --clip, or put {{shot}} in the path");
        }
        Ok(match output.rsplit_once('.') {
            Some((stem, ending)) if !output.contains("{size}") => format!("{stem}{size}.{ending}"),
            _ => output.clone(),
        })
    }

    pub fn run(&self) -> Result<()> {
        let settings = self.input.options.settings_for(self.platform.as_slice());
        if self.watch {
            super::watch::watch(&self.input.file, &settings, |project| self.render(project))
        } else {
            self.render(&load(&self.input.file, &settings)?)
        }
    }

    fn render(&self, project: &Project) -> Result<()> {
        let mut claims = Claims::default();
        claims.protect(&project.files);
        let mut results = Vec::new();
        for shot in &project.shots {
            let sizes = sizes(shot.output().size, self.platform, self.input.options.settings().size.is_some());
            let pattern = self.pattern(project.shots.len() == 1, sizes.len() == 1)?;
            for size in sizes {
                let path = PathBuf::from(fill(
                    &pattern,
                    &[("shot", names::file_safe(shot.name())), ("size", size[0].to_string())],
                )?);
                claims.claim(&path)?;
                results.push((shot, size, path));
            }
        }
        let write = |(shot, size, path): &(&Shot, [usize; 2], PathBuf)| match self.platform {
            Some(_) => self.write(&Platform::resize(shot, *size), path),
            None => self.write(shot, path),
        };
        let outcomes = results.iter().map(write).collect::<Result<Vec<_>>>()?;
        let are_files = results.iter().all(|(.., path)| path.is_file());
        if project.shots.len() > 1 && are_files && !self.input.options.settings().memes.is_empty() {
            write_page(&outcomes)?;
        }
        Ok(())
    }

    /// The outcome has the path as it was given.
    fn write(&self, shot: &Shot, path: &Path) -> Result<Outcome> {
        let options = export::ExportOptions { at: self.at, ..self.encoding.options(self.platform) };
        let written = progress::during(shot.name(), |progress| write_pictures(shot, path, &options, progress))?;
        written.notes.about(shot.name()).show();
        super::print(path.display())?;
        Ok(Outcome {
            file: self.input.file.display().to_string(),
            shot: Some(shot.name().to_owned()),
            platform: self.platform.map(|platform| platform.name.to_owned()),
            path: Some(path.to_string_lossy().into_owned()),
            size: Some(shot.output().size),
            frames: Some(written.frames),
            bytes: Some(written.bytes),
            notes: written.notes.list(),
            ..Outcome::default()
        })
    }
}

/// A page to choose from, in the nearest folder that holds all the results.
fn write_page(outcomes: &[Outcome]) -> Result<()> {
    let paths: Vec<&Path> = outcomes.iter().filter_map(|outcome| outcome.path.as_deref()).map(Path::new).collect();
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    let Some(folder) = paths.first().and_then(|first| first.ancestors().find(holds_all)) else { return Ok(()) };
    let within = |(outcome, path): (&Outcome, &&Path)| {
        let parts: Vec<_> = path.iter().skip(folder.iter().count()).map(|part| part.to_string_lossy()).collect();
        Outcome { path: Some(parts.join("/")), ..outcome.clone() }
    };
    let outcomes: Vec<Outcome> = outcomes.iter().zip(&paths).map(within).collect();
    let notes = Notes::default();
    let names = ["memes.html", "limber-memes.html"].map(|name| folder.join(name));
    let page = own_or_free(&names, is_gallery, &notes)?;
    write_file(page, gallery(&outcomes).as_bytes())?;
    notes.show();
    super::print(page.display())
}

//! `limber sheet`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;

use super::layout::SheetArgs;
use super::options::InputArgs;
use super::paths::{Claims, is_folder};
use super::progress;
use crate::base::{Result, bail, names};
use crate::export::write_sheet;
use crate::scene::Shot;

#[derive(Args)]
pub struct SheetCommand {
    #[command(flatten)]
    input: InputArgs,
    /// The first page; PATH.json describes it [default: out/FILE.png]
    #[arg(long, short, value_name = "PATH.png")]
    output: Option<PathBuf>,
    #[command(flatten)]
    layout: SheetArgs,
}

impl SheetCommand {
    pub fn run(&self) -> Result<()> {
        let project = self.input.load()?;
        let stem = names::file_safe(&self.input.file.file_stem().unwrap_or_default().to_string_lossy());
        let output = self.output.clone().unwrap_or_else(|| "out/".into());
        let text = output.to_string_lossy();
        if text.contains("{shot}") {
            bail!(
                "a sheet holds all its shots, so its name has no {{shot}}; for one each, run it with --shot or --clip"
            );
        }
        let path = if is_folder(&text) { output.join(format!("{stem}.png")) } else { output.clone() };
        let options = self.layout.options(self.input.options.settings().size);
        let mut claims = Claims::default();
        claims.protect(&project.files);
        let mut files = Vec::new();
        let mut announce = |path: &Path| claims.claim(path).map(|()| files.push(path.to_owned()));
        let written =
            progress::during(&stem, |progress| write_sheet(&project.shots, &path, &options, &mut announce, progress))?;
        written.notes.extend(project.shots.first().and_then(crowded_hands));
        written.notes.show();
        files.iter().try_for_each(|file| super::print(file.display()))
    }
}

/// Game characters often come holding every weapon that they own.
fn crowded_hands(shot: &Shot) -> Option<String> {
    let actor = shot.spec().actors.first()?;
    let shown = actor.figure.held_parts().into_iter().filter(|&part| !actor.hides(part, 0.0));
    let held: BTreeSet<&str> = shown.map(|part| actor.figure.parts[part].name.as_str()).collect();
    (held.len() > 2)
        .then(|| format!("its two hands hold {}; leave some out with --hide", names::listed(held.into_iter())))
}

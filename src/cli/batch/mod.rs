//! `limber batch`. Every shard makes the same plan, and then does its own share of it.

mod cache;
mod inputs;
mod plan;
mod report;
mod work;
mod workers;

use std::path::{Path, PathBuf};

use clap::Args;

use super::choices::among;
use super::encoding::EncodingArgs;
use super::layout::SheetArgs;
use super::options::LoadArgs;
use crate::base::{Error, Notes, Result, bail, say};
use crate::export::{Outcome, Platform, Status, sweep_unfinished};
use crate::formats::FORMATS;
use plan::BatchPlan;
use report::{Report, ReportFiles};

/// The format that is made of all of a file's shots together.
const SHEET: &str = "sheet";

#[derive(Args)]
pub struct BatchCommand {
    /// Scripts, models, and folders of them
    #[arg(required = true, value_name = "PATH")]
    inputs: Vec<PathBuf>,
    /// A folder, or a pattern with {file}, {shot}, {variant}, {platform}, {size}, {ext} and varied parameters
    #[arg(long, short, value_name = "DIR", default_value = "out")]
    output: String,
    /// Values to try for a parameter; with none, all of its choices; repeats
    #[arg(long, value_name = "NAME[=A,B,...]")]
    vary: Vec<String>,
    /// Platforms whose limits to meet, as for render; repeats
    #[arg(long = "for", value_name = "PLATFORM", value_delimiter = ',', value_parser = among("platform", Platform::by_name()))]
    platforms: Vec<&'static Platform>,
    /// Formats to write, where png is a still and sheet is a sprite sheet of each file; repeats [default: gif, if there is no --for]
    #[arg(long = "format", value_name = "FORMAT", value_delimiter = ',', value_parser = among("format", endings()))]
    endings: Vec<&'static str>,
    /// Do only the Kth of N shares of the work, counting from 1
    #[arg(long, value_name = "K/N", default_value = "1/1", value_parser = shard)]
    shard: Shard,
    /// Render unchanged work too
    #[arg(long)]
    force: bool,
    /// Do not look for faults in the motion
    #[arg(long)]
    no_check: bool,
    #[command(flatten)]
    options: LoadArgs,
    #[command(flatten)]
    encoding: EncodingArgs,
    #[command(flatten, next_help_heading = "With --format sheet")]
    layout: SheetArgs,
}

#[derive(Clone, Copy)]
struct Shard {
    number: usize,
    count: usize,
}

const WHOLE: Shard = Shard { number: 1, count: 1 };

impl BatchCommand {
    /// The folder that holds everything.
    fn folder(&self) -> &Path {
        Path::new(&self.output[..self.pattern_start().unwrap_or(self.output.len())])
    }

    /// The pattern of paths within the folder, if one was given.
    fn pattern(&self) -> Option<&str> {
        self.pattern_start().map(|start| &self.output[start..])
    }

    /// Where the first part of the output path that has a field begins.
    fn pattern_start(&self) -> Option<usize> {
        let brace = self.output.find('{')?;
        Some(self.output[..brace].rfind(std::path::is_separator).map_or(0, |slash| slash + 1))
    }

    fn report_files(&self, shard: Shard) -> ReportFiles<'_> {
        ReportFiles::new(self.folder(), shard)
    }

    /// Removes what a killed run of this shard's work left half written.
    fn sweep(&self, plan: &BatchPlan) {
        let paths = plan.jobs.iter().filter_map(|job| job.output.as_ref()?.path.as_ref().ok());
        let results = paths.flat_map(|path| [self.folder().join(path), cache::record_path(self.folder(), path)]);
        sweep_unfinished(results.chain(self.report_files(self.shard).candidates()));
    }

    fn check_sheet_options(&self) -> Result<()> {
        let sheet = self.layout.options(self.options.settings().size);
        let makes_sheets = self.endings.contains(&SHEET);
        if !makes_sheets && self.layout != SheetArgs::default() {
            bail!("options such as --directions and --pack are for sprite sheets: add --format sheet");
        }
        if makes_sheets && self.encoding.options(None).is_lossy() {
            bail!("a sheet is exact: --max-bytes, --colors and --quality are for animated formats");
        }
        if makes_sheets && self.output.contains("{size}") && sheet.size.is_none() && sheet.pixels_per_meter.is_some() {
            bail!("with --pixels-per-meter, a sheet's {{size}} is not known beforehand: drop it, or give --size");
        }
        Ok(())
    }

    pub fn run(&self) -> Result<()> {
        self.check_sheet_options()?;
        let report_files = self.report_files(self.shard);
        // Found out now, and not after hours of work.
        report_files.choose(&Notes::default())?;
        let plan = plan::make(self)?;
        self.sweep(&plan);
        let outcomes = work::run(self, &plan);

        let notes = Notes::default();
        let (Report { written, unchanged, failed, results, .. }, paths) = report_files.write(outcomes, &notes)?;
        paths.iter().try_for_each(|path| super::print(path.display()))?;
        results.iter().filter(|outcome| outcome.status != Status::Earlier).for_each(tell);
        notes.show();
        if failed > 0 {
            bail!("{failed} failed; {written} written, {unchanged} unchanged");
        }
        say!("{written} written, {unchanged} unchanged");
        Ok(())
    }
}

fn tell(outcome: &Outcome) {
    let subject = outcome.path.as_ref().unwrap_or(&outcome.file);
    if outcome.status == Status::Written {
        Notes::from_iter(&outcome.notes).about(subject).show();
    }
    if let Some(error) = &outcome.error {
        say!("failed: {subject}: {error}");
    }
}

fn endings() -> impl Iterator<Item = (&'static str, &'static str)> {
    FORMATS
        .iter()
        .filter(|format| format.holds_pictures())
        .map(|format| format.endings[0])
        .chain([SHEET])
        .map(|ending| (ending, ending))
}

fn shard(text: &str) -> Result<Shard> {
    let parse =
        |(number, count): (&str, &str)| Some(Shard { number: number.parse().ok()?, count: count.parse().ok()? });
    let shard = text.split_once('/').and_then(parse).filter(|shard| (1..=shard.count).contains(&shard.number));
    shard.ok_or_else(|| Error::new("expected K/N with K from 1 to N, as in 2/8"))
}

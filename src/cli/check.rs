//! `limber check`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::choices::among;
use super::options::{InputArgs, load, make_loops};
use super::paths::Claims;
use crate::base::{Result, bail, names, say};
use crate::check::{Finding, Severity, check};
use crate::export::{Platform, write_finding};
use crate::scene::{RULES, Rule};

#[derive(Args)]
pub struct CheckCommand {
    #[command(flatten)]
    input: InputArgs,
    /// Stage emotes as render does for this platform, and count being lost on dark or light chat as a fault
    #[arg(long = "for", value_name = "PLATFORM", value_parser = among("platform", Platform::by_name()))]
    platform: Option<&'static Platform>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// A rule to ignore; repeats
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = among("rule", RULES))]
    waive: Vec<Rule>,
    /// Shots or clips whose end must meet their start, beside those that say so; repeats, and takes commas, * and ?
    #[arg(long = "loop", value_name = "GLOB")]
    loops: Vec<String>,
    /// Fail on minor findings too
    #[arg(long)]
    strict: bool,
    /// Write a picture of each finding into this folder
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
}

impl CheckCommand {
    pub fn run(&self) -> Result<()> {
        let mut project = load(&self.input.file, &self.input.options.settings_for(self.platform.as_slice()))?;
        make_loops(&self.loops, &mut project.shots)?;
        let mut claims = Claims::default();
        claims.protect(&project.files);
        let (mut findings, mut reports) = (Vec::new(), Vec::new());
        for shot in &project.shots {
            for mut finding in check(shot)?.into_iter().filter(|finding| !finding.rule.is_among(&self.waive)) {
                if finding.rule == Rule::LostInChat && self.platform.is_some() {
                    finding.severity = Severity::Fault;
                }
                let mut report = json!(finding);
                let mut line =
                    format!("{} at {:.2} s: {}: {}", finding.shot, finding.t, finding.label(), finding.message);
                if let Some(path) =
                    self.pictures.as_deref().map(|folder| picture_path(folder, findings.len(), &finding))
                {
                    claims.claim(&path)?;
                    write_finding(shot, &finding, &path)?;
                    report["picture"] = json!(path.to_string_lossy());
                    line += &format!("; see {}", path.display());
                }
                if !self.json {
                    super::print(line)?;
                }
                reports.push(report);
                findings.push(finding);
            }
        }
        if self.json {
            super::print(json!({ "findings": reports }))?;
        }
        self.conclude(&findings, project.shots.len())
    }

    fn conclude(&self, findings: &[Finding], shots: usize) -> Result<()> {
        let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (faults, minor): (Vec<&Finding>, Vec<_>) =
            findings.iter().partition(|found| found.is_fault() || self.strict);
        let others =
            if minor.is_empty() { String::new() } else { format!(", and {}", counted(minor.len(), "minor finding")) };
        if let Some(first) = faults.first() {
            bail!(
                "{} found{others}; limber fix mends many, and a shot that means one can say waive = {{ \"{}\" }}",
                counted(faults.len(), "fault"),
                first.rule.name()
            );
        }
        say!("no faults in {}{others}", counted(shots, "shot"));
        Ok(())
    }
}

/// The number keeps the pictures in the report's order, and apart.
fn picture_path(folder: &Path, index: usize, finding: &Finding) -> PathBuf {
    folder.join(format!("{:03}-{}-{}.png", index + 1, names::file_safe(&finding.shot), finding.rule.name()))
}

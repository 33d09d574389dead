//! `limber check`.

use clap::Args;
use serde_json::json;

use super::choices::among;
use super::options::InputArgs;
use crate::base::{Result, bail, say};
use crate::check::check;
use crate::scene::{RULES, Rule};

#[derive(Args)]
pub struct CheckCommand {
    #[command(flatten)]
    input: InputArgs,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// A rule to ignore; repeats
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = among("rule", RULES))]
    waive: Vec<Rule>,
}

impl CheckCommand {
    pub fn run(&self) -> Result<()> {
        let project = self.input.load()?;
        let mut findings = project.shots.iter().map(check).collect::<Result<Vec<_>>>()?.concat();
        findings.retain(|finding| !self.waive.contains(&finding.rule));
        if self.json {
            super::print(json!({ "findings": findings }))?;
        } else {
            findings.iter().try_for_each(|finding| {
                super::print(format_args!(
                    "{} at {:.2} s: {}: {}",
                    finding.shot,
                    finding.t,
                    finding.rule.name(),
                    finding.message
                ))
            })?;
        }
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        if !findings.is_empty() {
            bail!(
                "{} fault{} found; a shot that means one can say waive = {{ \"{}\" }}",
                findings.len(),
                plural(findings.len()),
                findings[0].rule.name()
            );
        }
        say!("no faults in {} shot{}", project.shots.len(), plural(project.shots.len()));
        Ok(())
    }
}

//! Comparing what `check` finds after a repair with what it found before.

use crate::check::Finding;

/// The factor by which a finding may grow and still be the same one.
const SAME_SIZE: f64 = 1.05;

/// Lower is better, and each field counts before the next. So nothing that adds a fault beats doing nothing.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Score {
    new_faults: usize,
    faults: usize,
    new_minor: usize,
    /// Grows with the number of findings, and with how far each is over its limit.
    excess: f64,
}

impl Score {
    pub fn new(before: &[Finding], after: &[Finding]) -> Self {
        // Some rules report only their worst joint, so another joint may come to light as that one is mended.
        let is_new = |finding: &&Finding| {
            let is_as_large = |old: &Finding| old.unit != finding.unit || finding.value <= SAME_SIZE * old.value;
            !before.iter().any(|old| old.rule == finding.rule && old.severity >= finding.severity && is_as_large(old))
        };
        let new_faults = after.iter().filter(is_new).filter(|finding| finding.is_fault()).count();
        Self {
            new_faults,
            faults: after.iter().filter(|finding| finding.is_fault()).count(),
            new_minor: after.iter().filter(is_new).count() - new_faults,
            excess: after.iter().map(|finding| 1.0 + libm::log(finding.value / finding.limit)).sum(),
        }
    }

    pub fn has_new_findings(self) -> bool {
        self.new_faults + self.new_minor > 0
    }
}

/// One rule at one joint. At least one side has a finding.
pub struct Change<'a> {
    pub before: Option<&'a Finding>,
    pub after: Option<&'a Finding>,
}

pub fn changes<'a>(before: &'a [Finding], after: &'a [Finding]) -> Vec<Change<'a>> {
    let among = |list: &'a [Finding], one: &Finding| {
        list.iter().find(|other| other.rule == one.rule && other.joint == one.joint)
    };
    let old = before.iter().map(|finding| Change { before: Some(finding), after: among(after, finding) });
    let others = after.iter().filter(|finding| among(before, finding).is_none());
    old.chain(others.map(|finding| Change { before: None, after: Some(finding) })).collect()
}

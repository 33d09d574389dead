//! Keeping edits and takes safe, however the process ends.

use super::PreviewState;
use crate::base::{Notes, Result};
use crate::preview::document::Edits;

impl PreviewState {
    /// What has been changed since the window opened: neither a `--set` nor a rig as it was found counts.
    fn own_edits(&self) -> Edits {
        let is_dropped = self.is_done || self.document.edits == *self.document.first();
        if is_dropped { Edits::default() } else { self.document.edits.clone() }
    }

    /// Brings what is on disk up to date with the edits and with a recording.
    pub fn safeguard(&mut self) -> Result<()> {
        if self.gesture.is_none() {
            self.recovery.store(&self.own_edits())?;
        }
        self.performance.iter_mut().try_for_each(|performance| performance.safeguard())
    }

    /// Takes up the edits of a window that ended without keeping or discarding them.
    pub(super) fn recover(&mut self) -> Result<()> {
        let Some(edits) = self.recovery.recover()? else { return Ok(()) };
        self.document.checkpoint();
        self.setup.settings.params.splice(0..0, edits.params.iter().cloned());
        self.document.edits = Edits { params: self.setup.settings.params.clone(), ..edits };
        let dropped = self.document.catch_up()?;
        self.say("the edits that were not kept last time are back: Ctrl+S keeps them, and Reset drops them");
        self.name_dropped(&dropped);
        self.reload();
        Ok(())
    }

    pub fn close(&mut self) -> Result<()> {
        let edits = self.own_edits();
        let stored = self.recovery.store(&edits);
        if !self.document.edits.is_empty() {
            let later =
                if stored.is_ok() && !edits.is_empty() { "; they will be back when it opens again" } else { "" };
            Notes::from_iter([format!("the edits made in the window were not kept{later}")]).show();
        }
        self.stop_performing().and(stored)
    }
}

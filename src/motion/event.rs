//! The events that motions raise by themselves. Scripts and exported files know them by name: `footfall:leg_L`.

use super::MarkKind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BuiltInEvent {
    /// A leg lands.
    Footfall,
    /// A state machine enters a state.
    State,
    /// An emote starts in a take.
    Emote,
}

impl BuiltInEvent {
    fn prefix(self) -> &'static str {
        match self {
            Self::Footfall => "footfall:",
            Self::State => "state:",
            Self::Emote => "emote:",
        }
    }

    /// This event for the leg, the state or the emote with a name.
    pub fn of(self, name: &str) -> MarkKind {
        MarkKind::Event(format!("{}{name}", self.prefix()))
    }

    /// The inverse of [`Self::of`]. An event that a script names in the same way counts too.
    pub fn name_in(self, mark: &MarkKind) -> Option<&str> {
        let MarkKind::Event(name) = mark else { return None };
        name.strip_prefix(self.prefix())
    }
}

//! An option's value that is one of some names.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, TypedValueParser};

use crate::base::names;

/// Gives the names to the help and the shell's completion, and answers a wrong one as scripts are answered.
#[derive(Clone)]
pub struct NameParser<T> {
    kind: &'static str,
    table: Vec<(&'static str, T)>,
}

pub fn among<T>(kind: &'static str, table: impl IntoIterator<Item = (&'static str, T)>) -> NameParser<T> {
    NameParser { kind, table: table.into_iter().collect() }
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for NameParser<T> {
    type Value = T;

    fn parse_ref(&self, command: &clap::Command, arg: Option<&clap::Arg>, value: &OsStr) -> Result<T, clap::Error> {
        let Self { kind, table } = self.clone();
        (move |text: &str| names::choose(kind, text, &table)).parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.table.iter().map(|choice| PossibleValue::new(choice.0))))
    }
}

//! The one error type: a message for a person, and the place in their script where it applies.

use std::fmt;
use std::path::Path;

use super::Origin;

/// The result of anything that bad input can stop.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something wrong with a script, a file or an option.
///
/// Its `Display` form gives the file, the line and the source text where they are known.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
    origin: Option<Origin>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), origin: None }
    }

    pub(crate) fn file(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// Places the error, unless it has a more exact place already.
    pub(crate) fn at(mut self, origin: &Origin) -> Self {
        if self.origin.as_ref().is_none_or(|own| own.file().is_none() && origin.file().is_some()) {
            self.origin = Some(origin.clone());
        }
        self
    }

    pub(crate) fn within(mut self, context: impl fmt::Display) -> Self {
        self.message = format!("{context}: {}", self.message);
        self
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The name of the script and the line in it (from 1), if the error comes from one.
    pub fn location(&self) -> Option<(&str, usize)> {
        self.origin.as_ref().and_then(|origin| Some((origin.file()?, origin.line())))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(origin) = &self.origin else { return f.write_str(&self.message) };
        if let Some((file, line)) = self.location() {
            write!(f, "{file}:{line}: ")?;
        }
        match origin.field() {
            field if field.is_empty() => f.write_str(&self.message)?,
            field => write!(f, "{field}: {}", self.message)?,
        }
        match origin.source_line() {
            Some(text) => write!(f, "\n{:>5} | {text}", origin.line()),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted message.
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::base::Error::new(format!($($message)*)))
    };
}
pub(crate) use bail;

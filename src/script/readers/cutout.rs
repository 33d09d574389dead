//! The `cutout` field of whatever reads a picture.

use crate::base::Result;
use crate::formats::Cutout;
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data};

/// `true`, `false`, or the name of a mask's file.
pub fn read_cutout(host: &Host, arg: &Arg) -> Result<Cutout> {
    match arg.data {
        Data::Bool(true) => Ok(Cutout::Always),
        Data::Bool(false) => Ok(Cutout::Never),
        Data::Text(_) => host.path(arg).map(Cutout::Mask),
        _ => Err(arg.expected("true, false or the name of a mask's file")),
    }
}

//! `rig`, which makes a humanoid of one flat picture.

use crate::base::{Reference, Result};
use crate::figure::{GivenJoint, Puppet, PuppetSpec};
use crate::formats::{Cutout, read_art_cut_out};
use crate::project::rig_art;
use crate::script::readers::{Axes, figure_object, read_cutout, read_rig, read_secondary_motion};
use crate::script::runtime::Host;
use crate::script::value::{Arg, ObjectRef};

const FIELDS: [&str; 8] = ["joints", "cutout", "height", "origin", "crisp", "sockets", "springs", "wear"];

pub fn rig(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    let fields = arg.options(&FIELDS)?;
    let [file] = &arg.items()?[..] else {
        return Err(arg.error("expected one file, as in rig { \"hero.png\" }"));
    };
    let given = |(role, pivot): &(&str, Arg)| {
        Ok(GivenJoint { role: Reference { name: (*role).to_owned(), origin: pivot.origin() }, pivot: pivot.to()? })
    };
    let spec = PuppetSpec {
        crisp: fields.maybe("crisp")?,
        given: fields.entries("joints")?.iter().map(given).collect::<Result<_>>()?,
        ..PuppetSpec::plain(fields.with("height", Arg::positive)?.unwrap_or(1.0), fields.maybe("origin")?)
    };
    let cutout = fields.with("cutout", |arg| read_cutout(host, arg))?.unwrap_or(Cutout::IfOpaque);
    let artwork = file.blame(read_art_cut_out(&host.path(file)?, &cutout, host.files()))?;
    let finish = |mut puppet: Puppet| {
        read_rig(&fields, &mut puppet.builder, Axes::Local)?;
        let mut figure = puppet.finish()?;
        read_secondary_motion(&fields, &mut figure)?;
        Ok(figure)
    };
    arg.blame(rig_art(&artwork, &spec, &host.files().notes, finish)).map(figure_object)
}

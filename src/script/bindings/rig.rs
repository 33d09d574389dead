//! `rig`, which makes a humanoid of one flat picture, or of a mesh with no bones.

use crate::base::{Notes, Reference, Result};
use crate::figure::{GivenJoint, GivenPoint, MeshRigSpec, ModelOptions, Puppet, PuppetSpec};
use crate::formats::{Cutout, Reader, read_art_cut_out, reader_for};
use crate::project::rig_art;
use crate::script::readers::{Axes, figure_object, read_cutout, read_rig, read_secondary_motion};
use crate::script::runtime::{Host, ModelRequest};
use crate::script::value::{Arg, Fields, ObjectRef};

const FIELDS: [&str; 9] = ["joints", "cartoon", "cutout", "height", "origin", "crisp", "sockets", "springs", "wear"];

pub fn rig(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    let fields = arg.options(&FIELDS)?;
    let [file] = &arg.items()?[..] else {
        return Err(arg.error("expected one file, as in rig { \"hero.png\" }"));
    };
    match reader_for(&host.path(file)?) {
        Some(Reader::Model(_)) => rig_model(host, file, &fields),
        _ => rig_picture(host, file, &fields),
    }
}

fn rig_model(host: &Host, file: &Arg, fields: &Fields) -> Result<ObjectRef> {
    fields.forbid(&["cutout", "origin", "crisp"], "is for pictures")?;
    let given = |(role, point): &(&str, Arg)| {
        if point.list()?.len() != 3 {
            return Err(point.expected("a point in the model's units, { x, y, z }"));
        }
        Ok(GivenPoint { role: Reference { name: (*role).to_owned(), origin: point.origin() }, point: point.to()? })
    };
    let spec = MeshRigSpec {
        given: fields.entries("joints")?.iter().map(given).collect::<Result<_>>()?,
        height: fields.with("height", Arg::positive)?,
    };
    let request = ModelRequest { path: host.path(file)?, options: ModelOptions::default() };
    let model = file.blame(host.meter.unmetered(|| host.session.model(&request)))?;
    let notes = Notes::default();
    let mut builder = file.blame(host.cache.rigs.humanoid(&model, &spec, &notes))?.builder();
    host.files().notes.extend(notes.about(file.text()?).list());
    read_rig(fields, &mut builder, Axes::Figure)?;
    let mut figure = fields.table.blame(builder.finish_as_model())?;
    read_secondary_motion(fields, &mut figure)?;
    Ok(figure_object(figure))
}

fn rig_picture(host: &Host, file: &Arg, fields: &Fields) -> Result<ObjectRef> {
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
        read_rig(fields, &mut puppet.builder, Axes::Local)?;
        let mut figure = puppet.finish()?;
        read_secondary_motion(fields, &mut figure)?;
        Ok(figure)
    };
    fields.table.blame(rig_art(&artwork, &spec, &host.files().notes, finish)).map(figure_object)
}

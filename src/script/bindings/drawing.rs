//! `drawing`, which makes a puppet of an artist's layers.

use crate::base::Result;
use crate::figure::{Drawing, Puppet, PuppetSpec};
use crate::formats::{Cutout, read_art_cut_out};
use crate::import::art::svg;
use crate::script::readers::{
    Axes, RIG_FIELDS, figure_object, read_art_layer, read_cutout, read_rig, read_secondary_motion, read_tree,
};
use crate::script::runtime::Host;
use crate::script::value::{Arg, ObjectRef};

const FIELDS: [&str; 8] = ["svg", "cutout", "height", "origin", "crisp", "joints", "rig", "layers"];

/// Pixels at which SVG written in a script is rasterized.
const INLINE_SVG_SIDE: f32 = 256.0;

pub fn drawing(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    let fields = arg.options(&[&FIELDS[..], &RIG_FIELDS].concat())?;
    let cutout = fields.with("cutout", |arg| read_cutout(host, arg))?.unwrap_or(Cutout::Never);
    if fields.get("svg").is_some() {
        fields.forbid(&["cutout"], "is for pictures, and cannot go with svg")?;
    }
    let artwork = match (&arg.items()?[..], fields.get("svg")) {
        ([file], None) => file.blame(read_art_cut_out(&host.path(file)?, &cutout, host.files()))?,
        ([], Some(text)) => text.blame(svg::parse(text.text()?, INLINE_SVG_SIDE, &host.files().notes))?,
        _ => {
            return Err(arg.error("expected one file or folder, as in drawing { \"cat.png\" }, or svg = \"<svg ...>\""));
        }
    };
    if fields.get("joints").is_some() {
        fields.forbid(&["rig"], "cannot go with joints, which are a rig already")?;
    }
    let (joints, joint_fields) = read_tree(&fields.list("joints")?, &["pivot"])?;
    let spec = PuppetSpec {
        height: fields.with("height", Arg::positive)?.unwrap_or(1.0),
        origin: fields.maybe("origin")?,
        crisp: fields.maybe("crisp")?,
        rig: fields.maybe("rig")?,
        joints,
        pivots: joint_fields.iter().map(|fields| fields.need("pivot")?.to()).collect::<Result<_>>()?,
        layers: fields
            .entries("layers")?
            .iter()
            .map(|(name, layer)| read_art_layer(name, layer))
            .collect::<Result<_>>()?,
        ..PuppetSpec::plain(1.0, None)
    };
    let finish = |mut puppet: Puppet| {
        read_rig(&fields, &mut puppet.builder, Axes::Local)?;
        let mut figure = puppet.finish()?;
        read_secondary_motion(&fields, &mut figure)?;
        Ok(figure)
    };
    Drawing::figure(&artwork, &spec, &host.files().notes, finish).map(figure_object)
}

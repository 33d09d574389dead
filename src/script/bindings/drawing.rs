//! `drawing`, which makes a puppet of an artist's layers.

use crate::base::{Color, Reference, Result};
use crate::figure::{LayerSpec, Puppet, PuppetSpec};
use crate::formats::read_art;
use crate::import::art::svg;
use crate::script::readers::{RIG_FIELDS, figure_object, read_rig, read_secondary_motion, read_tree};
use crate::script::runtime::Host;
use crate::script::value::{Arg, ObjectRef};

const FIELDS: [&str; 6] = ["svg", "height", "origin", "crisp", "joints", "layers"];
const LAYER_FIELDS: [&str; 7] = ["joint", "bend", "stretch", "order", "tint", "visible", "swap"];
/// Pixels at which SVG written in a script is rasterized.
const INLINE_SVG_SIDE: f32 = 256.0;

pub fn drawing(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    let fields = arg.options(&[&FIELDS[..], &RIG_FIELDS].concat())?;
    let artwork = match (&arg.items()?[..], fields.get("svg")) {
        ([file], None) => file.blame(read_art(&host.path(file)?, host.files()))?,
        ([], Some(text)) => text.blame(svg::parse(text.text()?, INLINE_SVG_SIDE, &host.files().notes))?,
        _ => {
            return Err(arg.error("expected one file or folder, as in drawing { \"cat.png\" }, or svg = \"<svg ...>\""));
        }
    };
    let (joints, joint_fields) = read_tree(&fields.list("joints")?, &["pivot"])?;
    let spec = PuppetSpec {
        height: fields.with("height", Arg::positive)?.unwrap_or(1.0),
        origin: fields.maybe("origin")?,
        crisp: fields.or("crisp", false)?,
        joints,
        pivots: joint_fields.iter().map(|fields| fields.need("pivot")?.to()).collect::<Result<_>>()?,
        layers: fields.entries("layers")?.iter().map(|(name, layer)| read_layer(name, layer)).collect::<Result<_>>()?,
    };
    let mut puppet = Puppet::new(&artwork, &spec)?;
    read_rig(&fields, &mut puppet.builder)?;
    let mut figure = puppet.finish()?;
    read_secondary_motion(&fields, &mut figure)?;
    Ok(figure_object(figure))
}

fn read_layer(name: &str, arg: &Arg) -> Result<LayerSpec> {
    let fields = arg.fields(&LAYER_FIELDS)?;
    let bend = |bend: &Arg| {
        fields.forbid(&["joint", "stretch"], "cannot go with bend")?;
        let chain: Vec<Reference> = bend.list()?.iter().map(Arg::reference).collect::<Result<_>>()?;
        if chain.len() < 2 { Err(bend.expected("two or more joints")) } else { Ok(chain) }
    };
    let swap = |(dial, other): &(&str, Arg)| Ok(((*dial).to_owned(), other.reference()?));
    Ok(LayerSpec {
        layer: Reference { name: name.to_owned(), origin: arg.origin() },
        joint: fields.with("joint", Arg::reference)?,
        bend: fields.with("bend", bend)?.unwrap_or_default(),
        stretch: fields.maybe("stretch")?,
        order: fields.maybe("order")?,
        tint: fields.or("tint", Color::WHITE)?,
        visible: fields.or("visible", true)?,
        swaps: fields.entries("swap")?.iter().map(swap).collect::<Result<_>>()?,
    })
}

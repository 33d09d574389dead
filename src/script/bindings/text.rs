//! `text`.

use std::sync::Arc;

use crate::art;
use crate::art::Artwork;
use crate::base::{Color, Result};
use crate::figure::{Puppet, PuppetSpec};
use crate::frame::Style;
use crate::script::readers::{PLACE_FIELDS, charge_figure, placed, thing_from_table};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data, ObjectRef};

/// Pixels to the em at which text is drawn, and its usual size in meters.
const EM_PIXELS: f32 = 128.0;
const USUAL_SIZE: f32 = 0.2;

pub fn text(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    let valid = [&["size", "color", "outline", "font"], &PLACE_FIELDS[..]].concat();
    let ([words], fields) = arg.tuple("one piece of text, as in text { \"Hi!\" }", &valid)?;
    let outline = match fields.get("outline") {
        Some(outline) if matches!(outline.data, Data::Text(_)) => Some(outline.to()?),
        _ => fields.or("outline", true)?.then(|| Style::default().outline_color),
    };
    let font = fields.with("font", |font| font.blame(host.files().bytes(&host.path(font)?)))?;
    let image = art::text::draw(words.text()?, EM_PIXELS, fields.or("color", Color::WHITE)?, outline, font.as_deref())?;
    let artwork = Artwork::of("text".to_owned(), &image);
    let height = fields.with("size", Arg::positive)?.unwrap_or(USUAL_SIZE) * artwork.size.y / EM_PIXELS;
    let spec = PuppetSpec::plain(height, Some(artwork.size / 2.0));
    let figure = Arc::new(Puppet::new(&artwork, &spec, false, &host.files().notes)?.finish()?);
    charge_figure(&figure);
    thing_from_table(arg, move |arg, timebase, builder| {
        let fields = arg.options(&valid)?;
        let mut actor = placed(&fields, builder.read_name(&fields, "text")?, figure.clone(), timebase)?;
        actor.billboard = fields.or("billboard", true)?;
        builder.spec.actors.push(actor);
        Ok(())
    })
}

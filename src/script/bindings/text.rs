//! `text`.

use crate::art::text::{Font, Fonts, Ink};
use crate::base::{Result, limits};
use crate::motion::LetterStyle;
use crate::project::TextSpec;
use crate::script::readers::{PLACE_FIELDS, charge_figure, placed, thing_from_table};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data, ObjectRef, amount};

const FIELDS: [&str; 8] = ["size", "width", "color", "outline", "font", "arc", "letters", "pin"];
const LETTER_STYLES: [(&str, LetterStyle); 2] = [("pop", LetterStyle::Pop), ("wave", LetterStyle::Wave)];
const EDGES: [(&str, f32); 3] = [("bottom", -1.0), ("middle", 0.0), ("top", 1.0)];
/// The largest factor on the outline's width.
const WIDEST_OUTLINE: f64 = 8.0;

pub fn text(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    let valid = [&FIELDS[..], &PLACE_FIELDS].concat();
    let ([words], fields) = arg.tuple("one piece of text, as in text { \"Hi!\" }", &valid)?;
    let mut spec = TextSpec {
        size: fields.with("size", Arg::positive)?,
        width: fields.with("width", Arg::positive)?,
        arc: fields.number("arc", [-360.0, 360.0], 0.0)?.to_radians(),
        letters: fields.with("letters", |letters| letters.choice("motion of letters", &LETTER_STYLES))?,
        pin: fields.with("pin", |pin| pin.choice("edge", &EDGES))?,
        ..TextSpec::plain(read_words(&words)?)
    };
    spec.ink.color = fields.or("color", spec.ink.color)?;
    fields.with("outline", |outline| read_outline(outline, &mut spec.ink))?;
    if spec.pin.is_some() {
        fields.forbid(&["billboard"], "cannot go with pin, which fixes the text in the picture")?;
    }
    let read_font = |file: &Arg| file.blame(host.files().bytes(&host.path(file)?).and_then(Font::new));
    let mut fonts: Vec<Font> =
        fields.with("font", |fonts| fonts.one_or_more()?.iter().map(read_font).collect())?.unwrap_or_default();
    fonts.append(&mut host.settings.read_fonts(host.files())?);
    let notes = &host.files().notes;
    let text = host.meter.unmetered(|| spec.build(Fonts::new(fonts, notes), notes))?;
    charge_figure(&text.figure);
    let last_key = spec.keys.last().map_or(0.0, |key| key.0);
    thing_from_table(arg, move |arg, timebase, builder| {
        let fields = arg.options(&valid)?;
        let mut actor = placed(&fields, builder.read_name(&fields, "text")?, text.figure.clone(), timebase)?;
        actor.billboard = fields.or("billboard", fields.get("pin").is_none())?;
        timebase.reach(last_key);
        text.perform(&mut actor, timebase.period, || timebase.need_duration());
        builder.spec.actors.push(actor);
        Ok(())
    })
}

/// One text, or keys of texts.
fn read_words(arg: &Arg) -> Result<Vec<(f64, String)>> {
    let words = |arg: &Arg| {
        arg.blame(limits::check(arg.text()?.len(), limits::TEXT_BYTES, "bytes of text"))?;
        arg.to()
    };
    if !arg.is_keys() {
        return Ok(vec![(0.0, words(arg)?)]);
    }
    let mut keys = arg.steps("a key, { time, \"words\" }", words)?;
    // Nothing shows before the first key.
    if keys[0].0 > 0.0 {
        keys.insert(0, (0.0, String::new()));
    }
    Ok(keys)
}

/// A color, a factor on its width, or a table of both.
fn read_outline(arg: &Arg, ink: &mut Ink) -> Result<()> {
    match arg.data {
        Data::Text(_) => ink.outline_color = arg.to()?,
        Data::Table(_) => {
            let fields = arg.fields(&["width", "color"])?;
            ink.outline_width *= fields.with("width", |width| amount(width, WIDEST_OUTLINE))?.unwrap_or(1.0);
            ink.outline_color = fields.or("color", ink.outline_color)?;
        }
        _ => ink.outline_width *= amount(arg, WIDEST_OUTLINE)?,
    }
    Ok(())
}

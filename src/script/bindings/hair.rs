//! `hair` and `fur`.

use glam::Vec3;

use crate::base::{Color, Result, limits};
use crate::figure::{EffectKind, FurSpec, HairSpec};
use crate::script::readers::{ANCHOR_FIELDS, effect};
use crate::script::runtime::Host;
use crate::script::value::{Arg, ObjectRef, factors};

const HAIR_FIELDS: [&str; 18] = [
    "radius",
    "crown",
    "cover",
    "guides",
    "links",
    "children",
    "length",
    "width",
    "fringe",
    "comb",
    "stiffness",
    "drag",
    "gusts",
    "clump",
    "seed",
    "color",
    "tip_color",
    "shine",
];
const FUR_FIELDS: [&str; 6] = ["parts", "length", "spacing", "shells", "color", "seed"];
const USUAL_COLOR: Color = Color::hex(0xb5622f);

fn length(arg: &Arg) -> Result<f32> {
    Ok(arg.within(1e-4, 1000.0)? as f32)
}

pub fn hair(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    effect(arg, "hair", [&ANCHOR_FIELDS[..], &HAIR_FIELDS].concat(), |fields, _| {
        let radii = |radius: &Arg| {
            let is_sane = |radii: &Vec3| radii.min_element() >= 1e-4 && radii.max_element() <= 1000.0;
            Some(factors(radius)?).filter(is_sane).ok_or_else(|| radius.expected("radii from 0.0001 to 1000"))
        };
        let color = fields.or("color", USUAL_COLOR)?;
        let guides = fields.count("guides", [1, limits::HAIR_LINKS], 160)?;
        let links = fields.count("links", [1, 256], 10)?;
        let children = fields.count("children", [0, 255], (1000 / guides).min(5))?;
        limits::check(guides * links * (children + 1), limits::HAIR_LINKS, "links of hair, children included,")?;
        Ok(EffectKind::Hair(HairSpec {
            radii: fields.with("radius", radii)?,
            crown: fields.with("crown", Arg::direction)?.unwrap_or(Vec3::new(0.0, 1.0, -0.55).normalize()),
            cover: fields.number("cover", [1.0, 180.0], 75.0)?.to_radians(),
            guides,
            links,
            children,
            length: fields.with("length", length)?,
            width: fields.with("width", length)?,
            fringe: fields.number("fringe", [-90.0, 90.0], 14.0)?.to_radians(),
            comb: fields.with("comb", Arg::motion_vector)?.unwrap_or(Vec3::new(0.0, -1.0, -0.1)),
            stiffness: fields.share("stiffness", 0.25)?,
            drag: fields.number("drag", [0.0, 1000.0], 3.0)?,
            gusts: fields.number("gusts", [0.0, 2.0], 0.5)?,
            clump: fields.share("clump", 0.8)?,
            seed: fields.seed()?,
            colors: [color, fields.or("tip_color", color)?],
            shine: fields.share("shine", 0.3)?,
        }))
    })
}

pub fn fur(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    effect(arg, "fur", FUR_FIELDS.into(), |fields, _| {
        let patterns = |parts: &Arg| parts.one_or_more()?.iter().map(Arg::to).collect();
        Ok(EffectKind::Fur(FurSpec {
            parts: fields.with("parts", patterns)?.unwrap_or_else(|| vec!["*".to_owned()]),
            length: fields.with("length", length)?,
            spacing: fields.with("spacing", length)?,
            shells: fields.count("shells", [1, 64], 10)?,
            color: fields.maybe("color")?,
            seed: fields.seed()?,
        }))
    })
}

//! `cloth`.

use glam::Vec2;

use crate::base::{Color, Error, Result, limits};
use crate::figure::{ClothFit, ClothSpec, EffectKind, Hanger, Pin};
use crate::mesh::Material;
use crate::script::readers::{ANCHOR_FIELDS, Timebase, effect};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data, Fields, ObjectRef, amount};
use crate::sim::{Fabric, Method, Panel};

const FIELDS: [&str; 19] = [
    "fit",
    "size",
    "grid",
    "flare",
    "wrap",
    "pin",
    "solver",
    "stretch",
    "stiffness",
    "weight",
    "damping",
    "friction",
    "thickness",
    "gusts",
    "self_collide",
    "color",
    "lining",
    "picture",
    "outline",
];
const METHODS: [(&str, Method); 3] =
    [("xpbd", Method::Xpbd), ("explicit", Method::Explicit), ("implicit", Method::Implicit)];
/// Masses along the longer side, by default.
const USUAL_GRID: f32 = 24.0;
const USUAL_COLOR: Color = Color::hex(0xf0566a);

/// Which columns and rows a name covers: the first, the last, both or all.
#[derive(Clone, Copy)]
enum Along {
    First,
    Last,
    Ends,
    All,
}

const PLACES: [(&str, [Along; 2]); 11] = [
    ("left", [Along::First, Along::All]),
    ("right", [Along::Last, Along::All]),
    ("top", [Along::All, Along::First]),
    ("bottom", [Along::All, Along::Last]),
    ("top_left", [Along::First, Along::First]),
    ("top_right", [Along::Last, Along::First]),
    ("bottom_left", [Along::First, Along::Last]),
    ("bottom_right", [Along::Last, Along::Last]),
    ("top_corners", [Along::Ends, Along::First]),
    ("left_corners", [Along::First, Along::Ends]),
    ("corners", [Along::Ends, Along::Ends]),
];

pub fn cloth(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    effect(arg, "cloth", [&ANCHOR_FIELDS[..], &FIELDS].concat(), |fields, timebase| {
        let panel = read_panel(fields)?;
        let pins = fields.with("pin", |pin| read_pins(pin, &panel, timebase))?.unwrap_or_default();
        let fabric = read_fabric(fields, &panel)?;
        let material = read_material(fields)?;
        let hanger = fields
            .with("fit", |fit| fit.choice("fit", &[("shoulders", Hanger::Shoulders), ("waist", Hanger::Waist)]))?;
        let fit = hanger.map(|hanger| ClothFit {
            hanger,
            size: fields.get("size").is_none(),
            thickness: fields.get("thickness").is_none(),
        });
        Ok(EffectKind::Cloth(ClothSpec { panel, fabric, fit, pins, material, lining: fields.maybe("lining")? }))
    })
}

fn read_panel(fields: &Fields) -> Result<Panel> {
    let size = |size: &Arg| {
        let ([width, height], _) = size.tuple("{ width, height }", &[])?;
        Ok(Vec2::new(width.within(0.001, 1000.0)? as f32, height.within(0.001, 1000.0)? as f32))
    };
    let size = fields.with("size", size)?.unwrap_or(Vec2::ONE);
    let flare = fields.number("flare", [0.01, 100.0], 1.0)?;
    let wrap = fields.number("wrap", [0.0, 360.0], 0.0)?;
    let least = [if wrap > 180.0 { 6 } else { 2 }, 2];
    let grid = |grid: &Arg| {
        let ([columns, rows], _) = grid.tuple("{ columns, rows }", &[])?;
        Ok([columns.whole([least[0], limits::CLOTH_SIDE])?, rows.whole([least[1], limits::CLOTH_SIDE])?])
    };
    let mean = size * Vec2::new((1.0 + flare) / 2.0, 1.0);
    let usual =
        [0, 1].map(|axis| ((USUAL_GRID * mean[axis] / mean.max_element()).round() as usize).max(2 * least[axis]));
    let [columns, rows] = fields.with("grid", grid)?.unwrap_or(usual);
    Ok(Panel { columns, rows, size, flare, wrap: wrap.to_radians() })
}

fn read_fabric(fields: &Fields, panel: &Panel) -> Result<Fabric> {
    let method = fields.with("solver", |solver| solver.choice("solver", &METHODS))?.unwrap_or_default();
    let usual_stretch = if method == Method::Explicit { 0.02 } else { 0.001 };
    Ok(Fabric {
        method,
        stretch: fields.number("stretch", [0.0, 10.0], usual_stretch)?.max(1e-5),
        stiffness: fields.share("stiffness", 0.3)?,
        weight: fields.number("weight", [0.001, 1000.0], 0.15)?,
        damping: fields.number("damping", [0.0, 1000.0], 0.5)?,
        friction: fields.number("friction", [0.0, 100.0], 0.5)?,
        thickness: fields.number("thickness", [0.0, 100.0], 0.012 * panel.size.max_element())?,
        gusts: fields.number("gusts", [0.0, 2.0], 0.4)?,
        self_collide: fields.or("self_collide", true)?,
    })
}

fn read_material(fields: &Fields) -> Result<Material> {
    let picture = |picture: &Arg| {
        let figure = picture.figure().ok().filter(|figure| figure.is_flat() && figure.parts.len() == 1);
        let texture = figure.and_then(|figure| figure.parts[0].mesh.materials.first()?.texture.clone());
        texture.ok_or_else(|| picture.expected("a drawing of one layer, as in import \"logo.png\""))
    };
    let texture = fields.with("picture", picture)?.map(|texture| texture.on_white().into());
    let color = fields.or("color", if texture.is_some() { Color::WHITE } else { USUAL_COLOR })?;
    let outline = fields.with("outline", |outline| amount(outline, 20.0))?.unwrap_or(1.0);
    Ok(Material { texture, outline, ..Material::colored(color) })
}

/// A place, `{ column, row }`, either with `to = point`, or a list of those.
fn read_pins(arg: &Arg, panel: &Panel, timebase: &Timebase) -> Result<Vec<Pin>> {
    let named = |name: &Arg| {
        let covers = |along: Along, index: usize, count: usize| match along {
            Along::First => index == 0,
            Along::Last => index + 1 == count,
            Along::Ends => index == 0 || index + 1 == count,
            Along::All => true,
        };
        let [across, down] = name.choice("place to pin", &PLACES)?;
        let is_pinned = |mass: &usize| {
            covers(across, mass % panel.columns, panel.columns) && covers(down, mass / panel.columns, panel.rows)
        };
        Ok::<_, Error>((0..panel.len()).filter(is_pinned).collect())
    };
    if let Data::Text(_) = arg.data {
        return Ok(vec![Pin { masses: named(arg)?, to: None }]);
    }
    let to = arg.options(&["to"])?.with("to", |to| to.point(timebase))?;
    let items = arg.items()?;
    match &items[..] {
        [column, row] if matches!(column.data, Data::Number(_)) => {
            let (column, row) = (column.whole([1, panel.columns])?, row.whole([1, panel.rows])?);
            Ok(vec![Pin { masses: vec![(row - 1) * panel.columns + column - 1], to }])
        }
        [name] if to.is_some() => Ok(vec![Pin { masses: named(name)?, to }]),
        _ if to.is_some() => Err(arg.expected("one place to pin, as in { \"top_left\", to = \"hero.wrist_R\" }")),
        _ => Ok(items.iter().map(|item| read_pins(item, panel, timebase)).collect::<Result<Vec<_>>>()?.concat()),
    }
}

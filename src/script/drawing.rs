//! `drawing`, which makes a puppet of an artist's layers, and `text`.

use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::actor::{PLACE_FIELDS, placed};
use super::arg::{Arg, Fields};
use super::data::Data;
use super::host::Host;
use super::object::Object;
use super::skeleton::{Body, RIG_FIELDS, assemble, read_tree};
use crate::base::{Color, Origin, Result, bail, names};
use crate::import::drawing::{Canvas, Layer};
use crate::import::{self, svg};
use crate::mesh::{Binding, Mesh, Part};
use crate::rig::{Expression, Joint, Skeleton, Transform};
use crate::scene::{Figure, Look, Swap};

const FIELDS: [&str; 6] = ["svg", "height", "origin", "crisp", "joints", "layers"];
const LAYER_FIELDS: [&str; 7] = ["joint", "bend", "stretch", "order", "tint", "visible", "swap"];
/// Pixels at which SVG written in a script is rasterised, and text to the em.
const INLINE_SVG_SIDE: f32 = 256.0;
const TEXT_PIXELS: f32 = 128.0;
const TEXT_SIZE: f32 = 0.2;

fn read_canvas(host: &Host, path: &Path) -> Result<Canvas> {
    host.project.borrow_mut().files.push(path.to_owned());
    let canvas = import::drawing::read(path)?;
    let mut project = host.project.borrow_mut();
    project.files.extend(canvas.files.iter().cloned());
    project.notes.extend(canvas.notes.iter().map(|note| format!("{}: {note}", path.display())));
    Ok(canvas)
}

/// A puppet with every option left as it is.
fn plain(canvas: Canvas, height: f32, origin: Option<Vec2>) -> Result<Figure> {
    puppet(canvas, &Arg::root(&Data::Table(Default::default()), Origin::default()).fields(&[])?, height, origin)
}

pub(super) fn from_file(host: &Host, path: &Path) -> Result<Object> {
    Ok(Object::Figure(Arc::new(plain(read_canvas(host, path)?, 1.0, None)?)))
}

pub(super) fn drawing(host: &Host, arg: &Arg) -> Result<Object> {
    let fields = arg.options(&[&FIELDS[..], &RIG_FIELDS].concat())?;
    let canvas = match (&arg.items()?[..], fields.get("svg")) {
        ([file], None) => file.blame(read_canvas(host, &host.beside(&arg.origin(), file.text()?)))?,
        ([], Some(text)) => text.blame(svg::read(text.text()?, INLINE_SVG_SIDE))?,
        _ => {
            return Err(arg.error("expected one file or folder, as in drawing { \"cat.png\" }, or svg = \"<svg ...>\""));
        }
    };
    let height = fields.with("height", Arg::positive)?.unwrap_or(1.0);
    Ok(Object::Figure(Arc::new(puppet(canvas, &fields, height, fields.maybe("origin")?)?)))
}

pub(super) fn text(host: &Host, arg: &Arg) -> Result<Object> {
    let valid = [&["size", "color", "outline", "font"], &PLACE_FIELDS[..]].concat();
    let ([words], fields) = arg.tuple("one piece of text, as in text { \"Hi!\" }", &valid)?;
    let outline = match fields.get("outline") {
        Some(outline) if matches!(outline.data, Data::Text(_)) => Some(outline.to()?),
        _ => fields.or("outline", true)?.then(|| Look::default().outline_color),
    };
    let font = fields.with("font", |font| {
        let path = host.beside(&arg.origin(), font.text()?);
        host.project.borrow_mut().files.push(path.clone());
        font.blame(import::read_bytes(&path))
    })?;
    let image =
        import::text::draw(words.text()?, TEXT_PIXELS, fields.or("color", Color::WHITE)?, outline, font.as_deref())?;
    let canvas = Canvas::of("text".to_owned(), &image);
    let (height, center) =
        (fields.with("size", Arg::positive)?.unwrap_or(TEXT_SIZE) * canvas.size.y / TEXT_PIXELS, canvas.size / 2.0);
    let figure = Arc::new(plain(canvas, height, Some(center))?);
    Object::thing(arg, move |arg, clock, cast| {
        let fields = arg.options(&valid)?;
        let mut actor = placed(&fields, "text", figure.clone(), clock, cast)?;
        actor.billboard = fields.or("billboard", true)?;
        cast.spec.actors.push(actor);
        Ok(())
    })
}

/// The joints, and after them a node for each that has a bone, which stretched parts are bound to.
struct Armature {
    joints: Vec<Joint>,
    pivots: Vec<Vec3>,
    /// Each such node, its joint, and the joint at the end of the bone.
    stretchers: Vec<[usize; 3]>,
}

impl Armature {
    fn read(fields: &Fields, place: &impl Fn(Vec2) -> Vec3) -> Result<Self> {
        let (mut joints, joint_fields) = read_tree(&fields.list("joints")?, &["pivot"])?;
        let mut pivots: Vec<Vec3> =
            joint_fields.iter().map(|fields| fields.need("pivot")?.to().map(place)).collect::<Result<_>>()?;
        if joints.is_empty() {
            (joints, pivots) = (vec![Joint::new("root", None, Transform::IDENTITY)], vec![Vec3::ZERO]);
        }
        for (joint, pivot) in joints.iter_mut().zip(&pivots) {
            joint.rest = Transform::at(pivot - joint.parent.map_or(Vec3::ZERO, |parent| pivots[parent]));
        }
        Ok(Self { joints, pivots, stretchers: Vec::new() })
    }

    fn joint(&self, name: &Arg) -> Result<usize> {
        name.blame(names::position(
            "joint",
            name.text()?,
            self.joints.iter().filter(|joint| joint.is_bone).map(|joint| joint.name.as_str()),
        ))
    }

    /// A node that follows a joint and stretches to `end`, or to its first child; the joint itself if it has none.
    fn stretched(&mut self, joint: usize, end: Option<usize>) -> usize {
        let Some(end) =
            end.or_else(|| self.joints.iter().position(|child| child.parent == Some(joint) && child.is_bone))
        else {
            return joint;
        };
        let name = format!("{} stretched {}", self.joints[joint].name, self.stretchers.len() + 1);
        self.joints.push(Joint { is_bone: false, ..Joint::new(name, Some(joint), Transform::IDENTITY) });
        self.stretchers.push([self.joints.len() - 1, joint, end]);
        self.joints.len() - 1
    }

    /// Binds a layer's mesh, which is in figure space, as its fields say.
    fn bind(&mut self, name: &str, fields: Option<&Fields>, mesh: &mut Mesh) -> Result<Binding> {
        let field = |name| fields.and_then(|fields| fields.get(name));
        if let (Some(fields), Some(bend)) = (fields, field("bend")) {
            fields.forbid(&["joint", "stretch"], "cannot go with bend")?;
            let chain: Vec<usize> = bend.list()?.iter().map(|name| self.joint(name)).collect::<Result<_>>()?;
            if chain.len() < 2 {
                return Err(bend.expected("two or more joints"));
            }
            let pivots: Vec<Vec3> = chain.iter().map(|&joint| self.pivots[joint]).collect();
            mesh.bend_over(&pivots);
            let nodes = (0..chain.len())
                .map(|link| chain.get(link + 1).map_or(chain[link], |&end| self.stretched(chain[link], Some(end))))
                .collect();
            return Ok(Binding::skin(nodes, pivots.iter().map(|&pivot| Affine3A::from_translation(-pivot)).collect()));
        }
        let namesake = self
            .joints
            .iter()
            .position(|joint| joint.name == name)
            .or(self.joints.iter().position(|joint| joint.parent.is_none()));
        let joint = field("joint").map_or(Ok(namesake.unwrap_or(0)), |joint| self.joint(joint))?;
        mesh.transform(&Affine3A::from_translation(-self.pivots[joint]));
        // A humanoid's limbs swing out of the picture's plane, and would come apart if they could not foreshorten.
        let is_limb =
            ["shoulder_", "elbow_", "hip_", "knee_"].iter().any(|role| self.joints[joint].name.starts_with(role));
        Ok(Binding::Rigid(if field("stretch").map_or(Ok(is_limb), Arg::to)? {
            self.stretched(joint, None)
        } else {
            joint
        }))
    }
}

/// `height` is the canvas's, in metres. `origin` is the pixel at the figure's origin: by default, under the middle of what is drawn.
fn puppet(canvas: Canvas, fields: &Fields, height: f32, origin: Option<Vec2>) -> Result<Figure> {
    let corners = || canvas.layers.iter().filter(|layer| layer.visible).flat_map(Layer::drawn);
    let Some((low, high)) = corners().reduce(Vec2::min).zip(corners().reduce(Vec2::max)) else {
        bail!("the drawing is empty")
    };
    let (origin, scale) = (origin.unwrap_or(Vec2::new((low.x + high.x) / 2.0, high.y)), height / canvas.size.y);
    let place = |pixel: Vec2| ((pixel - origin) * Vec2::new(scale, -scale)).extend(0.0);
    let mut armature = Armature::read(fields, &place)?;

    let layer_at = |name: &str, arg: &Arg| {
        arg.blame(names::position("layer", name, canvas.layers.iter().map(|layer| layer.name.as_str())))
    };
    let mut settings: Vec<Option<Fields>> = canvas.layers.iter().map(|_| None).collect();
    // For each layer that stands in for another: that other, and the dial that calls it up.
    let mut stand_ins: Vec<Option<(usize, &str)>> = vec![None; canvas.layers.len()];
    for (name, arg) in fields.entries("layers")? {
        let (layer, own) = (layer_at(name, &arg)?, arg.fields(&LAYER_FIELDS)?);
        for (dial, other) in own.entries("swap")? {
            stand_ins[layer_at(other.text()?, &other)?] = Some((layer, dial));
        }
        settings[layer] = Some(own);
    }
    let mut built = Vec::new();
    for (index, layer) in canvas.layers.iter().enumerate() {
        let leader = stand_ins[index].map_or(index, |stand_in| stand_in.0);
        let own = settings[leader].as_ref();
        let field = |name| own.and_then(|own| own.get(name));
        if field("visible").map_or(Ok(canvas.layers[leader].visible || own.is_some()), Arg::to)? {
            let mut mesh = Mesh::cutout(layer.image.clone(), fields.or("crisp", false)?, |pixel| {
                place(layer.corner + pixel / layer.density)
            });
            mesh.materials[0].color = field("tint").map_or(Ok(Color::WHITE), Arg::to)?;
            let binding = armature.bind(&canvas.layers[leader].name, own, &mut mesh)?;
            built.push((
                field("order").map_or(Ok(leader as f64 + 1.0), Arg::to)?,
                index,
                Part::new(&layer.name, Arc::new(mesh), binding),
            ));
        }
    }
    built.sort_by(|a, b| a.0.total_cmp(&b.0));

    let skeleton = Skeleton::new(armature.joints)?;
    let mut body = Body::new(skeleton.clone(), skeleton.rest());
    let mut swaps: Vec<Swap> = Vec::new();
    for (usual, (_, leader, _)) in built.iter().enumerate() {
        let dial_of =
            |layer: usize| stand_ins[layer].filter(|stand_in| stand_in.0 == *leader).map(|stand_in| stand_in.1);
        let others: Vec<_> =
            built.iter().enumerate().filter_map(|(part, built)| Some((part, body.dial(dial_of(built.1)?)))).collect();
        swaps.extend((!others.is_empty()).then_some(Swap { usual, others }));
    }
    // Each swap is an expression too, so that a layer called up by "happy" answers to the stock emotes.
    let as_expression = |(dial, own): (usize, &crate::rig::Dial)| Expression {
        group: "face".to_owned(),
        name: own.name.clone(),
        dials: vec![(dial, 1.0)],
        turns: Vec::new(),
    };
    let expressions = body.dials.iter().enumerate().map(as_expression).collect();
    let mut figure = assemble(body, built.into_iter().map(|built| built.2).collect(), expressions, fields)?;
    if figure.rig.roles.as_ref().is_some_and(|roles| (roles.facing * Vec3::Z).z < 0.0) {
        bail!("the joints named _L are on the picture's left; a figure that faces you has its own left on your right");
    }
    figure.blink = figure.blink.or(figure.rig.dial("blink").ok());
    (figure.flat, figure.swaps, figure.stretchers) = (true, swaps, armature.stretchers);
    Ok(figure)
}

//! Makes a figure of a drawing.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::armature::Armature;
use super::auto_rig::{AutoRig, auto_rig};
use super::cutter::{CanvasMap, Cutter};
use super::frames::{frame_clip, natural_fps};
use super::pixel_grid::PixelGrid;
use super::spec::{GivenJoint, PuppetSpec};
use super::stacking::stack_layers;
use super::tree::LayerTree;
use super::{Canvas, Drawing, FrameTimeline, LayerPath};
use crate::art::{Artwork, Medium};
use crate::base::{Notes, Result, bail};
use crate::curve::Spring;
use crate::figure::Figure;
use crate::figure::builder::FigureBuilder;
use crate::figure::effects::SpringSpec;
use crate::rig::{Dial, DialId, DialSlice, Expression, JointId, PerDial, Skeleton};
use crate::sim::SpringBone;

/// The name of the joint that lets a drawing with no whole skeleton play stock emotes.
const HEAD: &str = "head";
/// Of hair and tails that rig themselves: cycles each second, and the damping ratio.
const STRAND_FREQUENCY: f32 = 2.2;
const STRAND_DAMPING: f32 = 0.45;

/// A drawing on its joints, to which limbs, sockets and expressions can still be added.
pub struct Puppet<'a> {
    pub builder: FigureBuilder,
    artwork: &'a Artwork,
    drawing: Drawing,
    springs: Vec<SpringSpec>,
}

impl<'a> Puppet<'a> {
    pub fn new(artwork: &'a Artwork, spec: &PuppetSpec, rigs_itself: bool, notes: &Notes) -> Result<Self> {
        if let Some(cause) = &artwork.unplaced
            && spec.layers.iter().all(|layer| layer.at.is_none())
        {
            bail!(
                "{cause}; export each at the size of the whole canvas, or place them in a drawing's layers, as in head = {{ at = {{ 40, 0 }} }}"
            );
        }
        let mut tree = LayerTree::new(artwork);
        let paths = tree
            .nodes
            .iter()
            .map(|node| LayerPath { path: node.path.clone(), is_group: node.is_group, is_visible: node.file.visible })
            .collect();
        for layer in &spec.layers {
            tree.apply(layer, notes)?;
        }
        let Some([low, high]) = drawn_bounds(&tree) else { bail!("the drawing is empty") };
        let size = if artwork.unplaced.is_some() { high.max(Vec2::ONE) } else { artwork.size };
        let found = if rigs_itself { auto_rig(&mut tree) } else { None };

        let under_middle = Vec2::new((low.x + high.x) / 2.0, high.y);
        let origin = spec.origin.or(found.as_ref().map(|found| found.skeleton.origin)).unwrap_or(under_middle);
        let map = CanvasMap { origin, scale: spec.height / size.y };
        let (joints, pivots) = match &found {
            Some(AutoRig { skeleton, .. }) => (&skeleton.joints, &skeleton.pivots),
            None => (&spec.joints, &spec.pivots),
        };
        let mut pivots = pivots.clone();
        for GivenJoint { role, pivot } in &spec.given {
            pivots[JointId::from(role.position("joint", joints.iter().map(|joint| joint.name.as_str()))?)] = *pivot;
        }
        let armature = Armature::new(joints.clone(), pivots.iter().map(|&pivot| map.place(pivot)).collect());
        let crisp = spec.crisp.unwrap_or(artwork.medium == Medium::PixelArt);

        let mut cutter =
            Cutter { tree: &tree, map, crisp, armature, dials: PerDial::new(), textures: FxHashMap::default() };
        let (parts, stack) = stack_layers(&mut cutter, !artwork.frame_seconds.is_empty())?;

        let Cutter { armature, dials, .. } = cutter;
        let skeleton = Skeleton::new(armature.joints)?;
        let mut builder = FigureBuilder::new(skeleton.clone(), skeleton.rest());
        builder.parts = parts;
        builder.rig.expressions = expressions(&dials, stack.frame_dial, found.as_ref());
        builder.rig.dials = dials;
        let head = builder.joint(HEAD).ok();
        builder.rig.is_partial = head.is_some();
        builder.rig.cartoon = Some(1.0);
        builder.rig.leg_spread = spec.picture.as_ref().map_or(0.0, |picture| picture.leg_spread);
        let pixel_size = spec.picture.as_ref().and_then(|picture| picture.pixel_size);
        let pixel_grid =
            pixel_size.map(|size| PixelGrid { corner: map.place(low).truncate(), spacing: size * map.scale });
        let pixels =
            if artwork.unplaced.is_some() { size.to_array().map(|side| side.ceil() as usize) } else { artwork.pixels };
        let canvas = Canvas {
            corners: [Vec2::ZERO, size].map(|corner| map.place(corner)),
            size,
            pixels,
            medium: artwork.medium,
        };
        Ok(Self {
            builder,
            artwork,
            drawing: Drawing {
                stack,
                canvas,
                paths,
                stretch_nodes: armature.stretch_nodes,
                prefers_layers: artwork.conventions.prefers_layers,
                is_self_rigged: found.is_some(),
                picture: spec.picture.clone(),
                pixel_grid,
                timeline: None,
                rigged: None,
            },
            springs: found.iter().flat_map(|found| &found.skeleton.springs).map(strand_spring).collect(),
        })
    }

    pub fn finish(self) -> Result<Figure> {
        let Self { builder, artwork, mut drawing, springs, .. } = self;
        let mut figure = builder.finish()?;
        if figure.rig.roles.as_ref().is_some_and(|roles| (roles.facing * Vec3::Z).z < 0.0) {
            bail!(
                "the joints named _L are on the picture's left; a figure that faces you has its own left on your right"
            );
        }
        if let Some(dial) = drawing.stack.frame_dial {
            let seconds = &artwork.frame_seconds;
            let clip = |name: Option<String>, frames: &[usize]| frame_clip(name, frames, seconds, &figure.rig, dial);
            let whole = clip(None, &Vec::from_iter(0..seconds.len()));
            let tagged = artwork.tags.iter().map(|tag| clip(Some(tag.name.clone()), &tag.frames));
            figure.clips = if artwork.tags.is_empty() { vec![whole.clone()] } else { tagged.collect() };
            drawing.timeline = Some(FrameTimeline { clip: whole, fps: natural_fps(seconds) });
        }
        Ok(Figure { blink: figure.rig.dial("blink").ok(), springs, drawing: Some(drawing), ..figure })
    }
}

/// The corners of what the file shows, or else of what a script does.
fn drawn_bounds(tree: &LayerTree) -> Option<[Vec2; 2]> {
    let bounds = |counts: &dyn Fn(usize) -> bool| {
        let cels = (0..tree.nodes.len()).filter(|&node| counts(node)).flat_map(|node| &tree.nodes[node].pictures);
        cels.map(|cel| cel.raster.drawn).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    };
    let shows_in_file = |node: usize| tree.lineage(node).all(|above| tree.nodes[above].file.visible);
    bounds(&|node| shows_in_file(node) && !tree.is_clipped(node)).or_else(|| bounds(&|node| tree.can_show(node)))
}

/// Each dial is an expression too, so that a layer called up by "happy" answers to the stock emotes.
fn expressions(dials: &DialSlice<Dial>, frame_dial: Option<DialId>, found: Option<&AutoRig>) -> Vec<Expression> {
    let expression = |name: &str, dials: Vec<(DialId, f32)>| Expression { dials, ..Expression::new("face", name) };
    let find = |name: &str| dials.position(|dial| dial.name == name);
    let of_face = dials.iter_enumerated().filter(|(dial, _)| Some(*dial) != frame_dial);
    let mut expressions: Vec<_> = of_face.map(|(dial, own)| expression(&own.name, vec![(dial, 1.0)])).collect();
    for (name, raised) in found.iter().flat_map(|found| &found.expressions).filter(|(name, _)| find(name).is_none()) {
        expressions.push(expression(name, raised.iter().filter_map(|dial| Some((find(dial)?, 1.0))).collect()));
    }
    expressions
}

/// `limit` is in degrees.
fn strand_spring(&(joint, limit): &(JointId, f32)) -> SpringSpec {
    let spring = Spring { omega: std::f32::consts::TAU * STRAND_FREQUENCY, damping: STRAND_DAMPING };
    let bone = SpringBone { parent: None, spring, gravity: 0.0, drag: 1.0, limit: limit.to_radians(), radius: None };
    SpringSpec { joint, bone }
}

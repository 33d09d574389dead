//! An avatar's expressions as dials of the same names, each of which works some blend shapes.

use glam::Vec3;

use super::schema::{self, Avatar, Override};
use super::{add_dial, gaze, stock_faces};
use crate::base::{Result, limits};
use crate::figure::{FaceControl, Feature, ModelData};
use crate::import::model::gltf::document::Document;
use crate::import::model::gltf::schema::item;
use crate::mesh::Part;
use crate::rig::DialId;

const MOST_EXPRESSIONS: usize = 10_000;

pub fn declare(document: &Document, avatar: &Avatar, model: &mut ModelData, node_dials: &[Vec<DialId>]) -> Result<()> {
    limits::check(avatar.expressions.all().count(), MOST_EXPRESSIONS, "expressions")?;
    let mut named: Vec<(&str, FaceControl)> = Vec::new();
    for (name, expression) in avatar.expressions.all() {
        let shapes = shapes(document, name, expression, node_dials)?;
        let dial = add_dial(&mut model.dials, name);
        named.push((
            name,
            FaceControl { shapes, is_binary: expression.is_binary, ..FaceControl::new(dial, feature(name)) },
        ));
    }
    let find = |name: &str| named.iter().find(|each| each.0 == name).map(|each| each.1.clone());
    let [blink, mouth] = ["blink", "aa"].map(|name| find(name).map(|control| offsets(&model.parts, &control.shapes)));
    let mut controls = gaze::controls(avatar, model, find);
    for ((_, control), (_, expression)) in named.iter_mut().zip(avatar.expressions.all()) {
        let own = offsets(&model.parts, &control.shapes);
        let modes = [
            (expression.override_blink, &blink),
            (expression.override_look_at, &None),
            (expression.override_mouth, &mouth),
        ];
        control.overrides = modes.map(|(mode, full)| match mode {
            Override::Block => FaceControl::BLOCKS,
            Override::Blend => 1.0,
            // Version 0 cannot say so, but a smile that shuts the eyes would be torn by a blink on top.
            Override::None => full.as_ref().map_or(0.0, |full| share_of(full, &own)),
        });
    }
    let usable = named.iter().filter(|(name, control)| !control.shapes.is_empty() || *name == "neutral");
    let mut dials: Vec<(&str, DialId)> = usable.map(|(name, control)| (*name, control.dial)).collect();
    model.declared.blink = dials.iter().find(|dial| dial.0 == "blink").map(|dial| dial.1);
    dials.extend(
        gaze::DIALS.into_iter().filter_map(|name| Some((name, model.dials.position(|dial| dial.name == name)?))),
    );
    model.declared.expressions = stock_faces::expressions(&dials);
    controls.extend(named.into_iter().map(|(_, control)| control));
    model.declared.face = controls;
    Ok(())
}

fn feature(name: &str) -> Option<Feature> {
    match name {
        "blink" | "blinkLeft" | "blinkRight" => Some(Feature::Lids),
        "lookUp" | "lookDown" | "lookLeft" | "lookRight" => Some(Feature::Gaze),
        "aa" | "ih" | "ou" | "ee" | "oh" => Some(Feature::Mouth),
        _ => None,
    }
}

fn shapes(
    document: &Document,
    name: &str,
    expression: &schema::Expression,
    node_dials: &[Vec<DialId>],
) -> Result<Vec<(DialId, f32)>> {
    let mut shapes: Vec<(DialId, f32)> = Vec::new();
    for bind in &expression.morph_target_binds {
        let dials = item(node_dials, bind.node, "node").map_err(|error| error.within(name))?;
        match dials.get(bind.index) {
            // Meshes may share a dial, and then each names it.
            Some(dial) if shapes.iter().any(|shape| shape.0 == *dial) => {}
            Some(&dial) => shapes.push((dial, bind.weight.clamp(0.0, 1.0))),
            None => document.notes.add(format!("the expression '{name}' names a morph target that its mesh lacks")),
        }
    }
    Ok(shapes)
}

/// How some blend shapes move the vertices of each part. It is empty for a part that they leave alone.
fn offsets(parts: &[Part], shapes: &[(DialId, f32)]) -> Vec<Vec<Vec3>> {
    let of_part = |part: &Part| {
        let mut sum = Vec::new();
        for (dial, morph) in part.dials.iter().zip(&part.mesh.morphs) {
            let Some(&(_, weight)) = shapes.iter().find(|shape| shape.0 == *dial) else { continue };
            sum.resize(morph.positions.len(), Vec3::ZERO);
            sum.iter_mut().zip(&morph.positions).for_each(|(sum, offset)| *sum += offset * weight);
        }
        sum
    };
    parts.iter().map(of_part).collect()
}

/// How much of the `full` move another has in it, from 0 to 1: the length of its projection.
fn share_of(full: &[Vec<Vec3>], other: &[Vec<Vec3>]) -> f32 {
    let dot = |other: &[Vec<Vec3>]| -> f32 {
        full.iter().zip(other).flat_map(|(a, b)| a.iter().zip(b)).map(|(a, b)| a.dot(*b)).sum()
    };
    let share = dot(other) / dot(full);
    if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 }
}

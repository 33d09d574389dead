//! Makes a drawn face act: it turns with parallax, blinks, and takes the stock expressions.
//!
//! A feature changes by swapping in a hidden drawing that is named for a state, such as "eyes shut". Where there is
//! none, eyes get lids that are drawn for them, and a mouth or brows are warped.

use glam::Vec2;

use super::lids::{Lids, draw_lids, split_pair};
use super::names::{BodyPart, LayerName};
use super::regions::{Region, Regions};
use crate::art::{ArtLayer, LayerContent};
use crate::figure::drawing::spec::{Dome, Warp, WarpPin};
use crate::figure::drawing::tree::LayerTree;

/// How far the head's middle bulges, as a share of its half width.
const DOME_HEIGHT: f32 = 0.5;
/// How far a nose stands out beyond that, and how far hair at the back is behind.
const NOSE_DEPTH: f32 = 0.14;
const BACK_DEPTH: f32 = 0.2;

/// The features that can change, by the word that begins their dials' names.
const FEATURES: [(BodyPart, &str); 4] =
    [(BodyPart::Eye, "eyes"), (BodyPart::Mouth, "mouth"), (BodyPart::Brow, "brows"), (BodyPart::Head, "face")];

/// Each stock expression, with the states that suit it for each of [`FEATURES`]. The first that the face has is used.
const EXPRESSIONS: [(&str, [&str; 4]); 20] = [
    ("neutral", ["", "", "", ""]),
    ("smile", ["", "happy", "", "happy"]),
    ("happy", ["", "happy open", "happy surprised", "happy"]),
    ("joy", ["happy blink", "happy open", "happy surprised", "happy"]),
    ("laugh", ["happy blink", "open happy", "happy surprised", "happy open"]),
    ("content", ["happy blink", "happy", "", "happy blink"]),
    ("love", ["love happy", "happy", "happy", "love happy"]),
    ("wink", ["wink happy", "happy", "", "wink happy"]),
    ("calm", ["blink", "", "", "blink"]),
    ("asleep", ["blink", "", "", "blink"]),
    ("sad", ["sad", "sad", "sad", "sad"]),
    ("cry", ["sad blink", "sad open", "sad", "sad"]),
    ("weary", ["blink", "sad", "sad", "sad blink"]),
    ("unsure", ["", "sad", "sad", ""]),
    ("thinking", ["", "", "sad", ""]),
    ("displeased", ["angry", "angry sad", "angry", "angry sad"]),
    ("determined", ["angry", "", "angry", ""]),
    ("angry", ["angry", "angry sad", "angry", "angry"]),
    ("shout", ["angry", "open surprised", "angry", "open surprised"]),
    ("surprised", ["surprised", "surprised open", "surprised", "surprised open"]),
];

fn dial(feature: &str, state: &str) -> String {
    if state == "blink" && feature != "mouth" { state.to_owned() } else { format!("{feature}_{state}") }
}

/// Returns each expression with its dials.
pub fn rig_face(tree: &mut LayerTree, regions: &Regions) -> Vec<(&'static str, Vec<String>)> {
    add_depth(tree, regions);
    // For each feature, the states that it has.
    let states = FEATURES.map(|(part, feature)| {
        let usual: Vec<usize> = (0..regions.parts.len())
            .filter(|&node| regions.parts[node] == Some(part) && !tree.nodes[node].is_group && tree.shows_at_rest(node))
            .collect();
        // A script that swaps a feature itself has the last word.
        if usual.iter().any(|&node| tree.lineage(node).any(|above| !tree.nodes[above].swaps.is_empty())) {
            return Vec::new();
        }
        let mut states = swap_in_drawings(tree, regions, part, feature, &usual);
        let shape = regions.of(|own| own == part);
        match part {
            _ if shape.is_empty() => {}
            BodyPart::Eye => add_lids(tree, regions, &usual, &mut states),
            BodyPart::Mouth => add_warps(tree, feature, &usual, mouth_warps(&shape), &mut states),
            BodyPart::Brow => {
                add_warps(tree, feature, &usual, brow_warps(&split_pair(&shape, regions.spacing)), &mut states)
            }
            _ => {}
        }
        states
    });
    let dials_of = |wanted: [&str; 4]| {
        let chosen = |feature: usize| wanted[feature].split(' ').find(|state| states[feature].contains(state));
        (0..FEATURES.len()).filter_map(|feature| Some(dial(FEATURES[feature].1, chosen(feature)?))).collect()
    };
    EXPRESSIONS.into_iter().map(|(name, wanted)| (name, dials_of(wanted))).collect()
}

/// Everything on the head lies on one dome, so that shading stays on what it shades.
fn add_depth(tree: &mut LayerTree, regions: &Regions) {
    let skull = regions.skull();
    let radii = (skull.size() / 2.0).max(Vec2::splat(regions.spacing));
    let dome = Dome { center: skull.middle(), radii: 1.1 * radii, height: DOME_HEIGHT * radii.min_element() };
    let face = regions.layers_of(|part| part == BodyPart::Head).next();
    for node in 0..tree.nodes.len() {
        let (Some(part), false) = (regions.parts[node], tree.nodes[node].is_group || tree.follows_a_layer(node)) else {
            continue;
        };
        let is_behind = || {
            let is_named_so = tree.lineage(node).any(|above| LayerName::read(&tree.nodes[above].name).is_behind);
            is_named_so || Some(node) < face && tree.shows_at_rest(node)
        };
        let (dome, depth) = match part {
            _ if !part.is_on_head() => continue,
            BodyPart::Hair if is_behind() => (None, -BACK_DEPTH),
            BodyPart::Nose => (Some(dome), NOSE_DEPTH),
            _ => (Some(dome), 0.0),
        };
        let given = tree.inherited(node, |settings| settings.depth).unwrap_or(0.0);
        let settings = &mut tree.nodes[node].settings;
        settings.dome = dome;
        settings.depth = Some(given + depth * radii.x);
    }
}

/// Has the hidden drawings of a feature take the place of the usual ones that they cover. Returns their states.
fn swap_in_drawings(
    tree: &mut LayerTree,
    regions: &Regions,
    part: BodyPart,
    feature: &str,
    usual: &[usize],
) -> Vec<&'static str> {
    let mut found: Vec<(&'static str, usize)> = Vec::new();
    for node in (0..regions.parts.len()).filter(|&node| regions.parts[node] == Some(part) && !tree.can_show(node)) {
        let is_inside_one = found.iter().any(|&(_, other)| tree.lineage(node).any(|above| above == other));
        let name = LayerName::read(&tree.nodes[node].name);
        match name.state {
            // An "angry mark" in the head's group is no other face.
            Some(_) if part == BodyPart::Head && name.part != Some(part) => {}
            // A shut mouth and open eyes are the usual ones.
            Some("blink") if part == BodyPart::Mouth => {}
            Some("open") if part == BodyPart::Eye => {}
            Some(state) if !is_inside_one && tree.nodes[node].settings.visible.is_none() => found.push((state, node)),
            _ => {}
        }
    }
    // Of dials that are raised alike the last wins, and a blink should not.
    found.sort_by_key(|&(state, _)| state != "blink");
    let mut states = Vec::new();
    for (state, substitute) in found {
        let drawn = regions.of_node(tree, substitute);
        let (left, right) = (drawn.low().x, drawn.high().x);
        let dial = dial(feature, state);
        for &node in usual {
            let own = &regions.of_layers[node];
            let is_covered = own.low().x <= right && left <= own.high().x;
            let is_taken = tree.nodes[node].swaps.iter().any(|(taken, _)| *taken == dial);
            // A whole other face replaces the layers named as a face, and not the blush that lies on them.
            let is_feature = part != BodyPart::Head || LayerName::read(&tree.nodes[node].name).part == Some(part);
            if is_covered && is_feature && !is_taken {
                tree.add_swap(node, &dial, Some(substitute));
                states.push(state);
            }
        }
    }
    states
}

fn add_lids(tree: &mut LayerTree, regions: &Regions, usual: &[usize], states: &mut Vec<&'static str>) {
    let eyes = split_pair(&regions.of(|part| part == BodyPart::Eye), regions.spacing);
    let colors = usual.iter().flat_map(|&node| {
        let raster = tree.nodes[node].pictures.first().map(|cel| &cel.raster);
        regions.of_layers[node].0.iter().filter_map(move |&point| Some(raster?.color_at(point)))
    });
    let brightness = |color: &[u8; 4]| color[..3].iter().map(|&channel| u32::from(channel)).sum::<u32>();
    let mut colors: Vec<[u8; 4]> = colors.filter(|color| color[3] >= 128).collect();
    colors.sort_by_key(brightness);
    // Not the very darkest, which may be one speck.
    let Some(&darkest) = colors.get(colors.len() / 25) else { return };
    for (state, name, lids) in [("blink", "shut lids", Lids::Resting), ("happy", "smiling lids", Lids::Smiling)] {
        if !states.contains(&state) {
            let picture = LayerContent::Picture(draw_lids(&eyes, lids, darkest, regions.spacing));
            let substitute = tree.add(&ArtLayer { visible: false, ..ArtLayer::new(name, picture) }, None);
            tree.top.push(substitute);
            for &node in usual {
                tree.add_swap(node, &dial("eyes", state), Some(substitute));
            }
            // The lids answer to the names of what they stand in for.
            let usual = tree.nodes[substitute].replaces.unwrap_or(substitute);
            tree.nodes[substitute].path = format!("{}/{name}", tree.nodes[usual].path);
            states.push(state);
        }
    }
}

fn add_warps(
    tree: &mut LayerTree,
    feature: &str,
    usual: &[usize],
    warps: Vec<(&'static str, Vec<WarpPin>)>,
    states: &mut Vec<&'static str>,
) {
    for (state, pins) in warps.into_iter().filter(|(state, _)| !states.contains(state)).collect::<Vec<_>>() {
        let warp = Warp { dial: dial(feature, state), pins, radius: None };
        // A clipped layer has the warps of its base already.
        for &node in usual {
            if !tree.follows_a_layer(node) {
                tree.nodes[node].settings.warps.push(warp.clone());
            }
        }
        states.push(state);
    }
}

/// Pins at a feature's left end, middle and right end, moved by shares of its width.
fn across(shape: &Region, moves: [[f32; 2]; 3]) -> Vec<WarpPin> {
    let width = shape.size().x;
    let pin = |(place, offset): (f32, [f32; 2])| {
        let from = shape.middle() + Vec2::X * place * width;
        WarpPin { from, to: from + Vec2::from(offset) * width }
    };
    [-0.5, 0.0, 0.5].into_iter().zip(moves).map(pin).collect()
}

fn mouth_warps(mouth: &Region) -> Vec<(&'static str, Vec<WarpPin>)> {
    // A mouth that is drawn smiling sags in the middle by this share of its width, which a frown must undo.
    let level = |part: Region| part.centroid().y / mouth.size().x.max(1e-6);
    let is_central = |point: Vec2| (point.x - mouth.middle().x).abs() < 0.3 * mouth.size().x;
    let sag = (level(mouth.filter(is_central)) - level(mouth.filter(|point| !is_central(point)))).clamp(0.0, 0.2);
    vec![
        ("happy", across(mouth, [[-0.08, -0.1], [0.0, 0.04], [0.08, -0.1]])),
        ("sad", across(mouth, [[0.05, 0.1 + sag], [0.0, -0.04 - sag], [-0.05, 0.1 + sag]])),
        ("surprised", across(mouth, [[0.2, sag], [0.0, 0.0], [-0.2, sag]])),
    ]
}

/// `brows` has the one on the picture's right first.
fn brow_warps(brows: &[Region]) -> Vec<(&'static str, Vec<WarpPin>)> {
    let moved = |inner: f32, middle: f32, outer: f32| {
        let ends = [[inner, middle, outer], [outer, middle, inner]];
        brows.iter().zip(ends).flat_map(|(brow, drops)| across(brow, drops.map(|drop| [0.0, drop]))).collect()
    };
    vec![
        ("angry", moved(0.22, 0.07, -0.08)),
        ("sad", moved(-0.2, -0.04, 0.1)),
        ("surprised", moved(-0.18, -0.22, -0.16)),
    ]
}

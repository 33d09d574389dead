//! Places the joints of a drawing that rigs itself, and puts each layer on its own.

use std::collections::BTreeMap;

use glam::Vec2;

use super::limbs::LimbRegions;
use super::names::BodyPart::*;
use super::names::{BodyPart, LayerName, has_side};
use super::regions::{Region, Regions};
use crate::base::Reference;
use crate::figure::drawing::spec::Attachment;
use crate::figure::drawing::tree::LayerTree;
use crate::rig::{Joint, JointId, PerJoint, SIDES, Transform};

/// The length of legs that are not drawn, as a share of the figure's height. It scales hops and steps.
const UNSEEN_LEG: f32 = 0.25;
/// A limb's layer holds both of a pair if this share of it is on each side.
const BOTH_SIDES: f32 = 0.3;
/// Hair is springy if this share of the head's height of it hangs below where it is rooted.
const LEAST_HANG: f32 = 0.15;
const ARM_JOINTS: [&str; 3] = ["shoulder", "elbow", "wrist"];
const LEG_JOINTS: [&str; 3] = ["hip", "knee", "ankle"];

#[derive(Default)]
pub struct SkeletonPlan {
    pub joints: PerJoint<Joint>,
    pub pivots: PerJoint<Vec2>,
    /// The point between the feet.
    pub origin: Vec2,
    /// The top joint of each springy chain, and the degrees by which it may swing.
    pub springs: Vec<(JointId, f32)>,
}

/// The parts of an arm or a leg: all of it, its upper and lower halves, and its end.
struct LimbParts {
    parts: [BodyPart; 4],
    joints: [&'static str; 3],
}

const ARM: LimbParts = LimbParts { parts: [Arm, UpperArm, Forearm, Hand], joints: ARM_JOINTS };
const LEG: LimbParts = LimbParts { parts: [Leg, Thigh, Shin, Foot], joints: LEG_JOINTS };

impl SkeletonPlan {
    fn add(&mut self, name: &str, parent: &str, pivot: Vec2) -> JointId {
        let parent = self.joints.position(|joint| joint.name == parent);
        self.pivots.push(pivot);
        self.joints.push_and_get_key(Joint::new(name, parent, Transform::IDENTITY))
    }

    fn add_limb(&mut self, limb: &LimbParts, side: usize, parent: &str, pivots: [Vec2; 3]) {
        let [upper, lower, end] = limb.chain(side).map(|joint| joint.name);
        self.add(&upper, parent, pivots[0]);
        self.add(&lower, &upper, pivots[1]);
        self.add(&end, &lower, pivots[2]);
    }

    /// Adds two springy bones from a root to a tip, and returns the chain that a layer bends over.
    fn add_strand(&mut self, name: &str, parent: &str, root: Vec2, tip: Vec2, limit: f32) -> Attachment {
        let number = self.springs.len() + 1;
        let [upper, lower, end] = ["", "_middle", "_tip"].map(|suffix| format!("{name}_{number}{suffix}"));
        // The layer keeps to its parent as far as the root, whichever way the parent's own bone runs.
        let anchor = format!("{name}_{number}_root");
        self.add(&anchor, parent, root - (tip - root) / 2.0);
        let top = self.add(&upper, &anchor, root);
        self.add(&lower, &upper, root.midpoint(tip));
        self.add(&end, &lower, tip);
        self.springs.push((top, limit));
        Attachment::Bend(vec![Reference::to(&anchor), Reference::to(&upper), Reference::to(&lower)])
    }
}

impl LimbParts {
    fn chain(&self, side: usize) -> [Reference; 3] {
        self.joints.map(|joint| Reference::to(&format!("{joint}{}", SIDES[side])))
    }

    /// The sides that a layer of this limb is on. Artists disagree on whose left is meant, so names do not count.
    fn sides(tree: &LayerTree, regions: &Regions, node: usize, middle: f32) -> [bool; 2] {
        let own = &regions.of_layers[node];
        let right = own.0.iter().filter(|point| point.x >= middle).count() as f32 / own.0.len().max(1) as f32;
        let is_pair = right.min(1.0 - right) >= BOTH_SIDES
            && tree.leaders(node).all(|leader| !has_side(&tree.nodes[leader].name));
        if is_pair { [true; 2] } else { [right >= 0.5, right < 0.5] }
    }

    /// The x that parts the two of a pair: halfway between them, or else the body's middle.
    fn middle(&self, regions: &Regions, body: f32) -> f32 {
        let both = regions.of(|part| self.parts.contains(&part));
        let [right, left] = both.halves(body).map(|half| half.0.len() as f32 / both.0.len().max(1) as f32);
        if right.min(left) > 0.1 { both.centroid().x } else { body }
    }

    fn regions(&self, tree: &LayerTree, regions: &Regions, side: usize, middle: f32) -> LimbRegions {
        let of = |parts: &[BodyPart]| {
            let mut points = Vec::new();
            for node in regions.layers_of(|part| parts.contains(&part)) {
                match Self::sides(tree, regions, node, middle) {
                    [true, true] => points.extend(&regions.of_layers[node].halves(middle)[side].0),
                    sides if sides[side] => points.extend(&regions.of_layers[node].0),
                    _ => {}
                }
            }
            Region(points)
        };
        LimbRegions { shaft: of(&self.parts[..3]), lower: of(&self.parts[2..3]), end: of(&self.parts[3..]) }
    }

    fn attachment(&self, part: BodyPart, sides: [bool; 2], middle: f32) -> Attachment {
        let links = match self.parts.iter().position(|&own| own == part) {
            Some(0) => 0..3,
            link => link.map_or(0..3, |link| link - 1..link),
        };
        let [left, right] = [0, 1].map(|side| self.chain(side)[links.clone()].to_vec());
        match (sides, if sides[0] { &left } else { &right }) {
            ([true, true], _) => Attachment::BendPair([left, right], middle),
            (_, chain) if chain.len() == 1 => Attachment::Joint(chain[0].clone()),
            (_, chain) => Attachment::Bend(chain.clone()),
        }
    }
}

pub fn plan_skeleton(tree: &mut LayerTree, regions: &Regions) -> SkeletonPlan {
    let skull = regions.skull();
    let figure = regions.of(|part| part != Scenery);
    let torso = regions.of(|part| matches!(part, Torso | Pelvis));
    let head_size = skull.size().max(Vec2::splat(regions.spacing));
    let bottom = figure.high().y + regions.spacing / 2.0;

    // The head turns about a point just inside its lower edge, above the body.
    let chin = skull.around_least(0.15 * head_size.y, |point| -point.y);
    let head = Vec2::new(chin.x, skull.high().y - 0.12 * head_size.y);
    let body_x = if torso.is_empty() { head.x } else { torso.centroid().x };
    let half_width = if torso.is_empty() { 0.3 * head_size.x } else { (torso.size().x / 2.0).max(regions.spacing) };
    let outward = |side: usize| if side == 0 { 1.0 } else { -1.0 };
    let neck = Vec2::new(head.x, head.y + 0.1 * head_size.y);

    let middles = [&ARM, &LEG].map(|limb| limb.middle(regions, body_x));
    let drawn = |limb: &LimbParts, middle: f32, anchor: &dyn Fn(usize) -> Vec2| {
        [0, 1].map(|side| limb.regions(tree, regions, side, middle).pivots(anchor(side), regions.spacing))
    };
    let shoulder = |side: usize| Vec2::new(body_x + outward(side) * 0.85 * half_width, neck.y + 0.08 * head_size.y);
    let seat = if torso.is_empty() { neck.y } else { torso.high().y - 0.1 * torso.size().y };
    let arms = drawn(&ARM, middles[0], &shoulder);
    let legs = drawn(&LEG, middles[1], &|side| Vec2::new(body_x + outward(side) * 0.5 * half_width, seat));

    let unseen_leg = UNSEEN_LEG * figure.size().y.max(head_size.y);
    let hip_y = legs.iter().flatten().map(|leg| leg[0].y).reduce(f32::max).unwrap_or(bottom - unseen_leg);
    let pelvis = Vec2::new(body_x, hip_y.max(neck.y + 0.25 * head_size.y));
    let floor = if legs == [None; 2] { pelvis.y + unseen_leg } else { bottom };
    let straight = |top: Vec2, end: Vec2| [top, top.midpoint(end), end];
    // A limb that is not drawn mirrors the other of its pair, or hangs straight down.
    let complete = |pair: [Option<[Vec2; 3]>; 2], usual: &dyn Fn(usize) -> [Vec2; 3]| {
        let mirrored = |limb: [Vec2; 3]| limb.map(|point| point.with_x(2.0 * body_x - point.x));
        let mut pair = [0, 1].map(|side| pair[side].or(pair[1 - side].map(mirrored)).unwrap_or_else(|| usual(side)));
        // The rig tells its front from its left being to the right.
        pair[0][0].x = pair[0][0].x.max(pair[1][0].x + regions.spacing);
        pair
    };
    let arms = complete(arms, &|side| straight(shoulder(side), shoulder(side).with_y(pelvis.y + 0.1 * unseen_leg)));
    let legs = complete(legs, &|side| {
        let hip = pelvis + Vec2::X * outward(side) * 0.5 * half_width;
        straight(hip, hip.with_y(floor - 0.1 * (floor - hip.y)))
    });

    let mut plan = SkeletonPlan { origin: Vec2::new(body_x, floor), ..SkeletonPlan::default() };
    plan.add("root", "", plan.origin);
    plan.add("pelvis", "root", pelvis);
    plan.add("chest", "pelvis", pelvis.lerp(neck, 0.45));
    plan.add("neck", "chest", neck);
    plan.add("head", "neck", head);
    for side in 0..2 {
        plan.add_limb(&ARM, side, "chest", arms[side]);
        plan.add_limb(&LEG, side, "pelvis", legs[side]);
    }
    attach_layers(tree, regions, &mut plan, middles, pelvis);
    plan
}

/// `middles` part the arms, and the legs.
fn attach_layers(tree: &mut LayerTree, regions: &Regions, plan: &mut SkeletonPlan, middles: [f32; 2], pelvis: Vec2) {
    let skull = regions.skull();
    // The layers of one strand, such as its fill, its line and its shading, must swing together.
    let mut strands: BTreeMap<usize, Attachment> = BTreeMap::new();
    for node in 0..tree.nodes.len() {
        let own = &tree.nodes[node];
        let is_set = tree.inherited(node, |settings| settings.attachment.as_ref()).is_some();
        let (Some(part), false) = (regions.parts[node], is_set || own.is_group || tree.follows_a_layer(node)) else {
            continue;
        };
        let attachment = match part {
            Hair | Tail => {
                let is_named = |above: &usize| LayerName::read(&tree.nodes[*above].name).part == Some(part);
                let strand = tree.leaders(node).find(is_named).unwrap_or(node);
                let make = || {
                    let region = regions.of_node(tree, strand);
                    if part == Hair { hair(plan, &region, &skull) } else { tail(plan, &region, pelvis) }
                };
                strands.entry(strand).or_insert_with(make).clone()
            }
            Head | Eye | Brow | Mouth | Nose | Headwear => Attachment::Joint(Reference::to("head")),
            Neck => Attachment::Joint(Reference::to("neck")),
            Torso => Attachment::Bend(vec![Reference::to("pelvis"), Reference::to("chest")]),
            Pelvis => Attachment::Joint(Reference::to("pelvis")),
            Arm | UpperArm | Forearm | Hand => {
                ARM.attachment(part, LimbParts::sides(tree, regions, node, middles[0]), middles[0])
            }
            Leg | Thigh | Shin | Foot => {
                LEG.attachment(part, LimbParts::sides(tree, regions, node, middles[1]), middles[1])
            }
            Scenery => Attachment::Joint(Reference::to("root")),
        };
        tree.nodes[node].settings.attachment = Some(attachment);
    }
}

/// Hair that lies on the skull stays there, and what hangs below or sticks out from it swings.
fn hair(plan: &mut SkeletonPlan, region: &Region, skull: &Region) -> Attachment {
    let center = skull.middle();
    let height = skull.size().y;
    let is_on_top = region.centroid().y < skull.low().y && region.size().x < 0.6 * skull.size().x;
    let (root, tip) = if is_on_top {
        let root = region.around_least(0.1 * height, |point| point.distance(center));
        (root, region.around_least(0.1 * height, |point| -point.distance(root)))
    } else {
        let x = region.centroid().x;
        let top = (region.low().y + 0.3 * region.size().y).min(center.y.max(region.low().y));
        (Vec2::new(x, top), Vec2::new(x, region.high().y))
    };
    let length = root.distance(tip);
    if length < LEAST_HANG * height {
        return Attachment::Joint(Reference::to("head"));
    }
    // A wide sheet of hair cannot swing as far as a lock without baring the scalp.
    let limit = (14.0 * length / region.size().x.max(1e-6)).clamp(5.0, 30.0);
    plan.add_strand("hair", "head", root, tip, limit)
}

fn tail(plan: &mut SkeletonPlan, region: &Region, pelvis: Vec2) -> Attachment {
    let margin = 0.15 * region.size().max_element();
    let root = region.around_least(margin, |point| point.distance(pelvis));
    let tip = region.around_least(margin, |point| -point.distance(root));
    if root == tip {
        Attachment::Joint(Reference::to("pelvis"))
    } else {
        plan.add_strand("tail", "pelvis", root, tip, 35.0)
    }
}

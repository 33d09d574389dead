//! How unlikely a body's proportions and pose are.
//!
//! Each rule gives what is usual and then its spread. Lengths are shares of the stature, or else in cells.

use glam::Vec2;

use super::body::{ARMS, BEND, Body, END, LEGS, Limb, Pins, ROOT, TIP, TRUNK_ROUNDNESS, side_of};
use super::evidence::Evidence;
use super::loss::{deviation, excess, misproportion};
use super::shape::{Taper, greater, ramp};
use super::terms::{Tally, Term};

/// A limb's three bones.
struct Bones {
    directions: [Vec2; 3],
    lengths: [f32; 3],
    /// Without the hand or foot.
    length: f32,
}

impl Bones {
    fn of(limb: &Limb) -> Self {
        let spans = [ROOT, BEND, END].map(|joint| limb.joints[joint + 1] - limb.joints[joint]);
        let lengths = spans.map(|span| greater(span.length_squared().sqrt(), 0.01));
        let directions = [ROOT, BEND, END].map(|joint| spans[joint] / lengths[joint]);
        Self { directions, lengths, length: lengths[ROOT] + lengths[BEND] }
    }

    /// 0 when straight at the joint, and 1 at a right angle.
    fn flexion(&self, joint: usize) -> f32 {
        1.0 - self.directions[joint - 1].dot(self.directions[joint])
    }
}

/// The measures that the rules share.
struct Build<'a> {
    body: &'a Body,
    bones: [Bones; 4],
    down: Vec2,
    spine: f32,
    stature: f32,
    /// 0 for an adult's head, and 1 for a chibi's.
    chibi: f32,
}

pub fn judge_prior(body: &Body, evidence: &Evidence, pins: &Pins, tally: &mut impl Tally) {
    let bones = body.limbs.each_ref().map(Bones::of);
    let spine = body.spine().max(0.01);
    let stature = spine + 0.5 * (bones[LEGS[0]].length + bones[LEGS[1]].length);
    let chibi = ramp(body.head.radius() / stature, [0.1, 0.5]);
    let build = Build { body, bones, down: body.down(), spine, stature, chibi };
    build.judge_head(evidence, tally);
    build.judge_trunk(tally);
    build.judge_arms(evidence, tally);
    build.judge_legs(evidence, tally);
    build.judge_symmetry(tally);
    build.judge_overlaps(tally);
    judge_pins(body, pins, tally);
}

impl Build<'_> {
    fn judge_head(&self, evidence: &Evidence, tally: &mut impl Tally) {
        let Body { head, neck, pelvis, .. } = *self.body;
        tally.add(Term::HeadShape, misproportion(head.radii.y, 1.05 * head.radii.x, 0.2));
        // A hat may add half the head's radius for nothing.
        let above = head.center.y - 1.5 * head.radii.y - evidence.low.y;
        tally.add(Term::HeadLow, ramp(above / evidence.height(), [0.0, 0.5]));
        if self.body.is_all_head {
            // Thick legs belong to a stout body with a head of its own.
            let stoutness = ramp(self.body.limbs[LEGS[0]].radius() / head.radius(), [0.12, 0.3]);
            tally.add(Term::AllHead, 0.8 + 1.6 * stoutness);
            let [neck, pelvis] = [neck, pelvis].map(|point| (point - head.center) / head.radii);
            tally.add(Term::Neck, deviation(neck.x, 0.15) + deviation(neck.y + 0.3, 0.35));
            tally.add(Term::Neck, deviation(pelvis.distance(0.85 * Vec2::Y), 0.12));
            for Vec2 { x, y } in ARMS.map(|arm| self.body.limbs[arm].joints[ROOT]) {
                tally.add(Term::Shoulders, deviation(head.distance()(x, y), 0.12 * head.radius()));
            }
            tally.add(Term::TrunkShape, misproportion(self.body.girths[1], 0.8 * head.radii.x, 0.25));
            return;
        }
        let to_neck = neck - head.center;
        let neck_length = to_neck.dot(self.down) - head.radii.y;
        tally.add(Term::Neck, deviation(neck_length / self.stature - 0.02 + 0.05 * self.chibi, 0.035));
        tally.add(Term::HeadAside, deviation(to_neck.perp_dot(self.down), 0.2 * head.radius() + 0.02 * self.stature));
        let size = head.radius() / self.stature;
        tally.add(
            Term::HeadSize,
            excess(0.09 - size, 0.015)
                + excess(0.5 - head.radii.x / (self.body.girths[0] + 0.1), 0.08)
                + excess(size - 0.55, 0.12),
        );
    }

    fn judge_trunk(&self, tally: &mut impl Tally) {
        let Body { girths, shoulder, shrug, hip, skirt, limbs, .. } = *self.body;
        let stature = self.stature;
        let [arm, leg] = [ARMS, LEGS].map(|[left, right]| 0.5 * (limbs[left].radii[0] + limbs[right].radii[0]));
        tally.add(Term::Lean, deviation(self.down.x, 0.12) + excess(0.5 - self.down.y, 0.02));
        // A body that is all head may have legs of any length.
        let latitude = if self.body.is_all_head { 3.0 } else { 1.0 };
        tally.add(Term::SpineLength, deviation(self.spine / stature - 0.45 - 0.17 * self.chibi, 0.05 * latitude));
        tally.add(Term::TrunkShape, deviation(girths[0] - girths[1], 0.06 * stature * latitude));
        tally.add(
            Term::TrunkShape,
            excess(0.5 * (girths[0] + girths[1]) / stature - 0.15 - 0.2 * self.chibi, 0.07 * latitude),
        );
        tally.add(Term::Shoulders, deviation(shoulder.x - girths[0], 0.03 * stature));
        tally.add(Term::Shoulders, deviation(shoulder.y - 0.03 * stature - 0.8 * arm, 0.025 * stature));
        tally.add(Term::Shoulders, deviation(shrug, 0.12 * shoulder.x + 0.5));
        tally.add(Term::Shoulders, excess(0.8 * girths[1] - shoulder.x, 0.02 * stature * latitude));
        tally.add(Term::Hips, deviation(hip - 0.55 * girths[1], 0.12 * girths[1] + 0.5));
        tally.add(Term::Girths, misproportion(arm + 1.0, 0.75 * leg + 1.0, 0.3) + excess(leg - 0.7 * girths[1], 2.0));
        if let Some(skirt) = skirt {
            let length = skirt.length / (stature - self.spine);
            tally.add(Term::Skirt, 1.0);
            tally.add(Term::SkirtShape, excess(0.2 - length, 0.05) + excess(length - 1.0, 0.05));
            tally.add(Term::SkirtShape, excess(0.8 * girths[1] - skirt.flare, 2.0));
        }
    }

    fn judge_arms(&self, evidence: &Evidence, tally: &mut impl Tally) {
        for index in ARMS {
            let (limb, bones) = (&self.body.limbs[index], &self.bones[index]);
            let outward = -self.down.perp() * side_of(index);
            let [upper, fore, _] = bones.directions;
            tally.add(Term::ArmLength, misproportion(bones.length, (0.4 + 0.07 * self.chibi) * self.stature, 0.18));
            tally.add(Term::BoneLengths, misproportion(bones.lengths[ROOT], 1.08 * bones.lengths[BEND], 0.18));
            let hand = bones.lengths[END] + limb.radii[2];
            tally.add(Term::HandSize, misproportion(hand, 0.25 * bones.length + 0.6 * limb.radii[2], 0.25));
            tally.add(Term::HandSize, excess(limb.radii[2] / self.stature - 0.085 - 0.12 * self.chibi, 0.025));
            tally.add(Term::HandSize, excess(bones.lengths[END] / bones.length - 0.38, 0.07));
            tally.add(Term::LimbTaper, misproportion(limb.radii[1] + 1.0, 0.8 * limb.radii[0] + 1.0, 0.25));
            tally.add(Term::LimbTaper, misproportion(limb.radii[2] + 1.0, 1.15 * limb.radii[1] + 1.2, 0.35));
            tally.add(Term::Stubby, excess(limb.radius() / bones.length - 0.25, 0.07));
            let buried = |joint: usize| ramp(evidence.at(limb.joints[joint]).depth - limb.radius(), [1.0, 7.0]);
            tally.add(Term::ArmBuried, 0.7 * buried(ROOT) + buried(BEND));
            tally.add(Term::ArmInward, excess(-upper.dot(outward), 0.17));
            tally.add(Term::ArmRaised, ramp(-upper.dot(self.down), [-0.3, 1.0]));
            tally.add(Term::ForearmInward, ramp(-fore.dot(outward), [0.0, 1.0]));
            tally.add(Term::ElbowBent, bones.flexion(BEND));
            tally.add(Term::Folded, excess(bones.flexion(BEND) - 1.4, 0.08) + excess(bones.flexion(END) - 1.1, 0.2));
            tally.add(Term::WristBent, bones.flexion(END));
        }
    }

    fn judge_legs(&self, evidence: &Evidence, tally: &mut impl Tally) {
        let mut soles = [0.0; 2];
        for (index, sole) in LEGS.into_iter().zip(&mut soles) {
            let (limb, bones) = (&self.body.limbs[index], &self.bones[index]);
            let [thigh, shin, foot] = bones.directions;
            tally.add(Term::BoneLengths, misproportion(bones.lengths[ROOT], 1.03 * bones.lengths[BEND], 0.15));
            let foot_length = bones.lengths[END] + limb.radii[2];
            tally.add(Term::FootSize, misproportion(foot_length, 0.085 * self.stature + limb.radii[2], 0.3));
            tally.add(Term::LimbTaper, misproportion(limb.radii[1] + 1.0, 0.7 * limb.radii[0] + 1.0, 0.25));
            tally.add(Term::LimbTaper, misproportion(limb.radii[2] + 1.0, limb.radii[1] + 1.2, 0.35));
            tally.add(Term::Stubby, excess(limb.radius() / bones.length - 0.3, 0.1));
            tally.add(Term::LegRaised, 2.0 - thigh.y - shin.y);
            tally.add(Term::KneeBent, bones.flexion(BEND));
            tally.add(Term::Folded, excess(bones.flexion(BEND) - 1.2, 0.2) + excess(bones.flexion(END) - 1.0, 0.2));
            let instep = limb.joints[TIP].y + limb.radii[2] - limb.joints[END].y;
            tally.add(Term::AnkleHigh, excess(instep / self.stature - 0.09 - 0.07 * self.chibi, 0.025));
            tally.add(Term::FootRaised, 1.0 - foot.y);
            *sole = (evidence.high.y - limb.joints[TIP].y - limb.radii[2]) / evidence.height();
        }
        tally.add(Term::OffGround, excess(soles[0].min(soles[1]), 0.03));
        tally.add(Term::FootLifted, ramp(soles[0].max(soles[1]), [0.0, 0.25]));
    }

    fn judge_symmetry(&self, tally: &mut impl Tally) {
        let mirrored = |direction: Vec2| 2.0 * direction.dot(self.down) * self.down - direction;
        for (pair, pose) in [(ARMS, Term::ArmsPosedApart), (LEGS, Term::LegsPosedApart)] {
            let [left, right] = pair.map(|limb| &self.bones[limb]);
            tally.add(Term::UnequalLengths, misproportion(left.length, right.length, 0.12));
            let apart = |bone: usize| left.directions[bone].distance_squared(mirrored(right.directions[bone]));
            tally.add(pose, (apart(ROOT) + apart(BEND)).min(1.0));
            let [left, right] = pair.map(|limb| self.body.limbs[limb].radii);
            for (left, right) in left.into_iter().zip(right) {
                tally.add(Term::UnequalRadii, misproportion(left + 1.0, right + 1.0, 0.2));
            }
        }
    }

    /// Without these, two parts could both take the credit for one stretch of the picture.
    fn judge_overlaps(&self, tally: &mut impl Tally) {
        let Body { head, limbs, is_all_head, .. } = *self.body;
        let (to_trunk, to_head) = (self.body.trunk().trapezoid_distance(TRUNK_ROUNDNESS), head.distance());
        let sunk = |distance: f32, limb: &Limb| ramp(-distance / limb.radius(), [-0.7, 0.7]);
        for (arm, leg) in ARMS.into_iter().zip(LEGS).map(|(arm, leg)| (&limbs[arm], &limbs[leg])) {
            let [to_thigh, to_shin] = [ROOT, BEND].map(|joint| leg.bone(joint).capsule_distance());
            for (joint, term) in [(BEND, Term::ElbowOverTrunk), (TIP, Term::HandOverTrunk)] {
                let Vec2 { x, y } = arm.joints[joint];
                tally.add(term, sunk(to_trunk(x, y), arm));
                tally.add(Term::ArmOverLeg, sunk(to_thigh(x, y).min(to_shin(x, y)), arm));
                tally.add(Term::ArmOverHead, sunk(to_head(x, y), arm));
            }
            if !is_all_head {
                tally.add(Term::ArmOverHead, sunk(to_head(arm.joints[ROOT].x, arm.joints[ROOT].y) + arm.radius(), arm));
            }
        }
        let [left, right] = ARMS.map(|limb| &limbs[limb]);
        tally.add(Term::ArmsOverlap, ramp(left.distance(right) / self.stature, [0.2, 0.05]));
        let [left, right] = LEGS.map(|limb| &limbs[limb]);
        for joint in [BEND, END, TIP] {
            let gap = left.joints[joint] - right.joints[joint];
            let touching = left.bone(joint - 1).radii[1] + right.bone(joint - 1).radii[1];
            tally.add(Term::LegsOverlap, 1.0 - ramp(gap.length() / touching, [0.0, 1.0]));
            tally.add(Term::LegsCrossed, ramp(-gap.x, [0.0, 6.0]));
        }
    }
}

/// Most given joints are simply held. A shoulder, a hip or a head must also draw the rest of the body to it.
fn judge_pins(body: &Body, pins: &Pins, tally: &mut impl Tally) {
    for (pins, root) in pins.limbs.iter().zip(body.roots()) {
        if let Some(pin) = pins[ROOT] {
            tally.add(Term::Unpinned, deviation(pin.distance(root), 3.0));
        }
    }
    if let Some(pin) = pins.head {
        // People also give the middle of the head, or anything between that and its pivot.
        let axis = Taper { ends: [body.head.center, body.head_pivot()], radii: [0.0; 2] };
        tally.add(Term::Unpinned, deviation(axis.capsule_distance()(pin.x, pin.y), 2.0));
        tally.add(Term::Unpinned, deviation((pin - body.head.center).dot(body.left()), 3.0));
    }
}

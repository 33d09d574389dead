//! Motions stacked on one another.

use std::sync::Arc;

use glam::Quat;

use super::{BindContext, Mark, Motion, Retime, Scope, Source, Span, Timing, joints_under};
use crate::base::{Origin, Result, math};
use crate::curve::Curve;
use crate::rig::{Contact, JointSlice, Limb, LimbPose, Pose, Rig, Transform};

/// The fade of a layer that gives none, in seconds: long enough to hide the join, too short to blunt the action.
const DEFAULT_FADE: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerMode {
    /// Adds the layer's change from its base pose to what is below.
    Additive,
    /// Replaces what is below, wherever the layer drives something.
    Override,
}

#[derive(Clone)]
pub struct Layer {
    pub source: Retime,
    pub start: f64,
    pub stop: Option<f64>,
    pub fade: Option<[f64; 2]>,
    pub weight: Curve<f32>,
    /// By default a clip overrides, and an emote adds except where it owns.
    pub mode: Option<LayerMode>,
    /// The limbs or joints that the layer is confined to, with all below them.
    pub mask: Option<Vec<(String, Origin)>>,
}

#[derive(Clone, Default)]
pub struct Layers {
    pub bottom: Option<Arc<dyn Source>>,
    pub layers: Vec<Layer>,
}

struct BoundLayer {
    motion: Arc<dyn Motion>,
    span: Span,
    weight: Curve<f32>,
    scope: Scope,
    adds_dials: bool,
    moves_body: bool,
}

struct BoundLayers {
    rig: Arc<Rig>,
    bottom: Option<Arc<dyn Motion>>,
    layers: Vec<BoundLayer>,
    scope: Scope,
}

impl Layer {
    fn bind(&self, context: &BindContext) -> Result<BoundLayer> {
        let rig = &context.rig;
        let motion = Retime { last: self.stop.map(|stop| stop - self.start), ..self.source.clone() }.bind(context)?;
        let timing = motion.timing();
        let mut scope = motion.scope();
        let natural_stop = (!timing.endless && timing.duration > 0.0).then_some(self.start + timing.duration);
        // What is there from the first frame and never ends has no join to hide.
        let fade_in = if self.start <= 0.0 && natural_stop.is_none() { 0.0 } else { DEFAULT_FADE };
        let span = Span {
            start: self.start,
            stop: self.stop.or(natural_stop),
            fade: self.fade.unwrap_or([fade_in, DEFAULT_FADE]),
        };
        if let Some(mode) = self.mode {
            scope.owned = scope.joints.iter().map(|&driven| driven && mode == LayerMode::Override).collect();
        }
        let mut moves_body = true;
        if let Some(mask) = &self.mask {
            let mut allowed = rig.skeleton.per_joint(false);
            for (name, origin) in mask {
                for joint in joints_under(rig, name).map_err(|error| error.at(origin))? {
                    allowed[joint] = true;
                }
            }
            for (driven, allowed) in scope.joints.iter_mut().zip(&allowed) {
                *driven &= allowed;
            }
            for (driven, limb) in scope.limbs.iter_mut().zip(&rig.limbs) {
                *driven &= allowed[limb.upper];
            }
            if rig.roles.as_ref().is_some_and(|roles| !allowed[roles.head]) {
                scope.dials.fill(false);
            }
            moves_body = allowed[rig.trunk];
        }
        Ok(BoundLayer {
            motion,
            span,
            weight: self.weight.clone(),
            scope,
            adds_dials: self.mode == Some(LayerMode::Additive),
            moves_body,
        })
    }
}

impl Source for Layers {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        let bottom = self.bottom.as_ref().map(|bottom| bottom.bind(context)).transpose()?;
        let layers: Vec<BoundLayer> = self.layers.iter().map(|layer| layer.bind(context)).collect::<Result<_>>()?;
        let own = bottom.as_ref().map_or_else(|| Scope::filled(&context.rig, false), |bottom| bottom.scope());
        let Scope { travels, is_level, .. } = own;
        let scope =
            Scope { travels, is_level, ..layers.iter().fold(own, |scope, layer| scope.union(layer.scope.clone())) };
        Ok(Arc::new(BoundLayers { rig: context.rig.clone(), bottom, layers, scope }))
    }
}

impl BoundLayer {
    fn apply(&self, rig: &Rig, pose: &mut Pose, time: f64, weight: f32) {
        let top = self.motion.pose(time - self.span.start);
        let scope = &self.scope;
        let share = weight.clamp(0.0, 1.0);
        let base = &scope.basis(rig).pose;
        let mut joints = scope.joints.clone();
        if scope.standing && self.moves_body {
            pin_feet(rig, pose, share);
        }
        for (index, limb) in rig.limbs.iter_enumerated() {
            let state = &mut pose.limbs[index];
            let above = &top.limbs[index];
            let start = &base.limbs[index];
            let is_driven = scope.limbs[index] || [limb.upper, limb.lower, limb.end].iter().any(|&joint| joints[joint]);
            if is_driven && scope.owned[limb.upper] {
                state.blend(above, share);
                continue;
            }
            state.avoid = state.avoid.max(above.avoid * share);
            if !is_driven {
                continue;
            }
            state.reach *= math::lerp(1.0, above.reach, weight);
            state.blend_touches(
                &above.touches,
                1.0 - share * above.touches.iter().map(|touch| touch.weight).sum::<f32>().min(1.0),
                share,
            );
            add_contact(&mut state.contact, &start.contact, &above.contact, share);
            if scope.limbs[index] {
                add_limb_shape(rig, limb, &mut pose.joints, &base.joints, &top.joints, weight);
                joints[limb.upper] = false;
                joints[limb.lower] = false;
            }
        }
        for (joint, below) in pose.joints.iter_mut_enumerated().filter(|(joint, _)| joints[*joint]) {
            *below = if scope.owned[joint] {
                below.blend(&top.joints[joint], share)
            } else {
                below.plus(&base.joints[joint], &top.joints[joint], weight)
            };
        }
        for (dial, below) in pose.dials.iter_mut_enumerated().filter(|(dial, _)| scope.dials[*dial]) {
            *below += (top.dials[dial] - if self.adds_dials { base.dials[dial] } else { *below }) * share;
        }
        if self.moves_body {
            pose.body = pose.body.plus(&top.body, weight);
        }
    }
}

/// Makes contacts of feet that only FK has placed, so that body motion from above does not drag them.
fn pin_feet(rig: &Rig, pose: &mut Pose, share: f32) {
    for (index, leg, foot) in rig.legs() {
        let state = &mut pose.limbs[index];
        if state.contact.weight == 0.0 && state.avoid == 0.0 {
            let position = rig.skeleton.position(&pose.joints, leg.end);
            let rotation = rig.skeleton.rotation(&pose.joints, leg.end);
            let floor = rig.stance.pose.limbs[index].contact.floor;
            let height = (foot.lowest(position, rotation) - floor) / rig.leg_length;
            let planted = 1.0 - math::smoothstep(height * 10.0);
            state.contact =
                Contact { weight: share, position, rotation, planted, floor: floor + height.min(0.0) * rig.leg_length };
        }
    }
}

/// Adds a share of a limb's change from one pose to another. Aim and stretch add, not joint angles, so that a bent
/// knee below and a bent knee above cannot turn it off its hinge.
fn add_limb_shape(
    rig: &Rig,
    limb: &Limb,
    locals: &mut JointSlice<Transform>,
    from: &JointSlice<Transform>,
    to: &JointSlice<Transform>,
    weight: f32,
) {
    let [below, from, to] = [&*locals, from, to].map(|joints| limb.read(&rig.skeleton, joints));
    let turn = math::slerp(Quat::IDENTITY, to.frame() * from.frame().conjugate(), weight);
    let fold = below.fold + (to.fold - from.fold) * weight;
    // It bends backward no further than it does already.
    let fold = fold.clamp(below.fold.min(0.0), std::f32::consts::PI);
    limb.write(&rig.skeleton, locals, LimbPose::from_frame(turn * below.frame(), fold));
}

fn add_contact(contact: &mut Contact, from: &Contact, to: &Contact, share: f32) {
    contact.weight *= math::lerp(1.0, to.weight, share);
    if from.weight > 0.0 {
        contact.planted *= math::lerp(1.0, to.planted, share);
        contact.position += (to.position - from.position) * share;
        contact.rotation =
            math::slerp(Quat::IDENTITY, to.rotation * from.rotation.conjugate(), share) * contact.rotation;
    }
}

impl Motion for BoundLayers {
    fn pose(&self, time: f64) -> Pose {
        let mut pose =
            self.bottom.as_ref().map_or_else(|| self.scope.basis(&self.rig).pose.clone(), |bottom| bottom.pose(time));
        for layer in &self.layers {
            let weight = layer.span.weight(time) * layer.weight.at(time);
            if weight != 0.0 {
                layer.apply(&self.rig, &mut pose, time, weight);
            }
        }
        pose
    }

    fn timing(&self) -> Timing {
        let bottom = self.bottom.as_ref().map(|bottom| bottom.timing());
        let end = |layer: &BoundLayer| {
            layer
                .span
                .stop
                .unwrap_or(layer.span.start + layer.motion.timing().duration)
                .max(layer.weight.track().key_times().last().copied().unwrap_or(0.0))
        };
        let duration = self.layers.iter().map(end).fold(bottom.unwrap_or_default().duration, f64::max);
        let endless = bottom.is_some_and(|bottom| bottom.endless)
            || self.layers.iter().any(|layer| layer.motion.timing().endless);
        Timing { duration, endless, sustain: None }
    }

    fn scope(&self) -> Scope {
        self.scope.clone()
    }

    fn marks(&self, until: f64) -> Vec<Mark> {
        let mut marks = self.bottom.as_ref().map_or(Vec::new(), |bottom| bottom.marks(until));
        for layer in &self.layers {
            let own = layer.motion.marks(layer.span.stop.unwrap_or(until).min(until) - layer.span.start);
            marks.extend(own.iter().map(|mark| mark.at(mark.time + layer.span.start)));
            marks.extend(layer.span.jumps().chain(Mark::of_track(layer.weight.track())));
        }
        marks
    }
}

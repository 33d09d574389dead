//! Clips and emotes written in a script: channels by name, bound to a rig.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3, Vec4};

use super::channel::{ChannelValue, JointChannels, LimbBase, add_to_body, limb_base};
use super::{BindContext, Channel, Mark, MarkKind, Motion, Property, Scope, Source, Timing, joints_under};
use crate::base::{Error, Origin, Result, bail, math, names};
use crate::curve::{Playhead, Track};
use crate::rig::{Basis, Contact, DialId, JointId, LimbId, Pose, Rig, Roles};

#[derive(Clone, Debug, Default)]
pub struct Clip {
    pub duration: f64,
    pub channels: Vec<Channel>,
    pub events: Vec<(f64, String)>,
    pub sustain: Option<[f64; 2]>,
    pub poster: Option<f64>,
    /// Whether the end joins the start, so that lagging channels wrap around.
    pub cyclic: bool,
    /// Seconds by which the channels of a target trail the rest.
    pub lags: Vec<(String, f64)>,
    /// Whether faces, hands, ears and the like that a humanoid lacks are skipped instead of being errors.
    pub optional: bool,
    pub emote: Option<Emote>,
}

/// What makes a clip an emote: it starts from the stance, and adds to what is below except where it owns.
#[derive(Clone, Debug, Default)]
pub struct Emote {
    pub owns: Vec<(String, Origin)>,
    /// Whether hands are kept out of the head and torso.
    pub avoid: bool,
    /// Whether it was drawn large for a cartoon, so that each figure takes its own share of its swelling and stretching.
    pub is_cartoon: bool,
}

/// What a group of channels drives. The order is the order in which they apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Driven {
    Limb(LimbId),
    Expression(usize),
    Joint { joint: JointId, local: bool },
    Dial(DialId),
    Body(usize),
}

struct ChannelGroup {
    driven: Driven,
    /// Each with the socket that it touches, if it does.
    channels: Vec<(Channel, Option<usize>)>,
    lag: f64,
    limb_base: LimbBase,
}

/// A joint that has only a `rotation`, and that nothing else in the clip turns. Most channels of a long clip are such.
struct PlainTurn {
    joint: JointId,
    track: Arc<Track>,
    /// The linear map from the keyed rotation to the joint's own, unless they are the same.
    to_own: Option<Box<Mat4>>,
}

struct BoundClip {
    rig: Arc<Rig>,
    clip: Clip,
    turns: Vec<PlainTurn>,
    groups: Vec<ChannelGroup>,
    start: Pose,
    scope: Scope,
    mirror: bool,
}

impl Source for Clip {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        let rig = &context.rig;
        let mut scope = Scope { standing: self.emote.is_some(), ..Scope::filled(rig, false) };
        let basis = scope.basis(rig);
        let mut groups: Vec<ChannelGroup> = Vec::new();
        let mut group_indices = BTreeMap::new();
        for channel in &self.channels {
            let Some(driven) = self.driven(channel, context).map_err(|error| error.at(&channel.origin))? else {
                continue;
            };
            let socket = match touched_socket(channel, context) {
                Err(_) if self.skips_what_is_missing(rig) => continue,
                socket => socket.map_err(|error| error.at(&channel.origin))?,
            };
            let index = *group_indices.entry((driven, &channel.target)).or_insert(groups.len());
            if let Some(group) = groups.get_mut(index) {
                group.channels.push((channel.clone(), socket));
                continue;
            }
            let lag = self.lags.iter().find(|lag| lag.0 == channel.target).map_or(0.0, |lag| lag.1);
            let limb_base = if let Driven::Limb(limb) = driven {
                limb_base(rig, basis, &rig.limbs[limb])
            } else {
                Default::default()
            };
            groups.push(ChannelGroup { driven, channels: vec![(channel.clone(), socket)], lag, limb_base });
            mark_driven(&mut scope, rig, driven);
        }
        groups.sort_by_key(|group| group.driven);
        let start = self.starting_pose(context, &mut scope)?;
        let mut turns = Vec::new();
        if !groups.iter().any(|group| matches!(group.driven, Driven::Limb(_) | Driven::Expression(_))) {
            let mut counts = rig.skeleton.per_joint(0);
            groups.iter().filter_map(ChannelGroup::joint).for_each(|joint| counts[joint] += 1);
            groups.retain(|group| {
                let turn = group.plain_turn(context, basis, &start).filter(|turn| counts[turn.joint] == 1);
                turn.map(|turn| turns.push(turn)).is_none()
            });
        }
        let mirror = context.mirror;
        Ok(Arc::new(BoundClip { rig: rig.clone(), clip: self.clone(), turns, groups, start, scope, mirror }))
    }
}

impl Clip {
    fn skips_what_is_missing(&self, rig: &Rig) -> bool {
        self.optional && rig.is_partial && rig.roles.is_none()
    }

    /// What a channel drives on a rig, or nothing if it may be skipped.
    fn driven(&self, channel: &Channel, context: &BindContext) -> Result<Option<Driven>> {
        let rig = &context.rig;
        let target = context.sided(&channel.target);
        let lenient = |found: Result<Driven>| if self.optional { Ok(found.ok()) } else { found.map(Some) };
        match &channel.property {
            &Property::Body(index) => return Ok(Some(Driven::Body(index))),
            Property::Dial(name) => return lenient(rig.dial(&context.sided(name)).map(Driven::Dial)),
            Property::Expression(name) => return lenient(find_expression(rig, &target, name).map(Driven::Expression)),
            _ => {}
        }
        let is_limb_channel = matches!(
            channel.property,
            Property::Stretch | Property::Reach | Property::Swivel | Property::Plant | Property::Touch(_)
        );
        let joint = rig.find_joint(&target).or_else(|| stand_in(rig, &target));
        match (rig.limb(&target), joint) {
            (Ok(_), None) if channel.property == Property::Scale => {
                bail!("a limb has no scale; use reach, or scale one of its joints")
            }
            (Ok(limb), joint) if is_limb_channel || joint.is_none() => Ok(Some(Driven::Limb(limb))),
            (Err(_), Some(_)) if is_limb_channel && self.skips_what_is_missing(rig) => Ok(None),
            (Err(error), Some(_)) if is_limb_channel => {
                Err(error.within(format!("'{target}' is a joint, and this is a channel of limbs")))
            }
            (_, Some(joint)) => Ok(Some(Driven::Joint { joint, local: channel.local })),
            _ if rig.roles.is_some() && Roles::is_toe(&target) => Ok(None),
            _ if self.optional && (rig.roles.is_some() || rig.is_partial) => Ok(None),
            _ => Err(rig.unknown_target(&target)),
        }
    }

    fn starting_pose(&self, context: &BindContext, scope: &mut Scope) -> Result<Pose> {
        let rig = &context.rig;
        let mut pose = scope.basis(rig).pose.clone();
        let Some(emote) = &self.emote else {
            scope.owned = scope.joints.clone();
            // A plain clip is plain FK, unless it moves the body over the feet or says to plant them.
            let plants =
                self.channels.iter().any(|channel| matches!(channel.property, Property::Body(_) | Property::Plant));
            for (state, stance) in pose.limbs.iter_mut().zip(&rig.stance.pose.limbs) {
                state.contact = Contact { weight: if plants { stance.contact.weight } else { 0.0 }, ..stance.contact };
            }
            return Ok(pose);
        };
        for (name, origin) in &emote.owns {
            let joints = match joints_under(rig, &context.sided(name)) {
                Err(_) if self.skips_what_is_missing(rig) => continue,
                joints => joints.map_err(|error| error.at(origin))?,
            };
            for joint in joints {
                scope.owned[joint] = true;
                scope.joints[joint] = true;
            }
        }
        for ((limb, state), driven) in rig.limbs.iter().zip(&mut pose.limbs).zip(&mut scope.limbs) {
            state.avoid = f32::from(limb.is_leg || emote.avoid);
            *driven |= scope.owned[limb.upper];
        }
        Ok(pose)
    }
}

/// The joint that does the work of a humanoid role that a rig lacks.
fn stand_in(rig: &Rig, role: &str) -> Option<JointId> {
    let others: &[&str] = match role {
        "spine" => &["chest", "pelvis"],
        "chest" => &["spine", "pelvis"],
        "neck" => &["head"],
        _ => &[],
    };
    let find = |other: &&str| match &rig.roles {
        Some(roles) => roles.find(other),
        None => rig.find_joint(other).filter(|_| rig.is_partial),
    };
    others.iter().find_map(find)
}

fn find_expression(rig: &Rig, group: &str, name: &str) -> Result<usize> {
    let in_group = || rig.expressions.iter().filter(|expression| expression.group == group);
    if in_group().next().is_none() {
        if rig.roles.is_some() && ["hand_L", "hand_R"].contains(&group) {
            return Err(Error::new(format!("'{group}' takes no shapes, since no fingers were found on that hand")));
        }
        let mut groups: Vec<&str> = rig.expressions.iter().map(|expression| expression.group.as_str()).collect();
        groups.dedup();
        return Err(names::unknown("group of expressions", group, groups));
    }
    let found = rig.expressions.iter().position(|expression| expression.group == group && expression.name == name);
    found.ok_or_else(|| names::unknown("expression", name, in_group().map(|expression| expression.name.as_str())))
}

/// A socket's name may leave out the side, which is then the limb's own.
fn touched_socket(channel: &Channel, context: &BindContext) -> Result<Option<usize>, Error> {
    let Property::Touch(name) = &channel.property else { return Ok(None) };
    let limb = context.sided(&channel.target);
    let name = context.sided(name);
    let sockets = context.rig.sockets.iter().map(|socket| socket.name.as_str());
    let own_side = limb.rfind('_').map(|at| format!("{name}{}", &limb[at..]));
    match sockets.clone().position(|socket| Some(socket) == own_side.as_deref()) {
        Some(socket) => Ok(Some(socket)),
        None => names::position("socket", &name, sockets).map(Some),
    }
}

fn mark_driven(scope: &mut Scope, rig: &Rig, driven: Driven) {
    match driven {
        Driven::Limb(index) => {
            let limb = &rig.limbs[index];
            scope.limbs[index] = true;
            scope.joints[limb.upper] = true;
            scope.joints[limb.lower] = true;
        }
        // An expression speaks for its whole group, so that a frown below does not show through a smile.
        Driven::Expression(index) => {
            for expression in rig.expressions.iter().filter(|other| other.group == rig.expressions[index].group) {
                for &(dial, _) in &expression.dials {
                    scope.dials[dial] = true;
                }
                for &(joint, _) in expression.turns.iter().chain(&expression.rotations) {
                    (scope.joints[joint], scope.owned[joint]) = (true, true);
                }
            }
        }
        Driven::Joint { joint, .. } => scope.joints[joint] = true,
        Driven::Dial(dial) => scope.dials[dial] = true,
        Driven::Body(_) => {}
    }
}

impl ChannelGroup {
    fn joint(&self) -> Option<JointId> {
        if let Driven::Joint { joint, .. } = self.driven { Some(joint) } else { None }
    }

    /// What [`JointChannels::apply_to_joint`] would do to the starting pose. A leg's joints also move its contact.
    fn plain_turn(&self, context: &BindContext, basis: &Basis, start: &Pose) -> Option<PlainTurn> {
        let (Driven::Joint { joint, local }, [(channel, _)]) = (self.driven, &self.channels[..]) else { return None };
        let is_leg = context.rig.legs().any(|(_, leg, _)| [leg.upper, leg.lower, leg.end].contains(&joint));
        if channel.property != Property::Rotation || channel.presence.is_some() || self.lag != 0.0 || is_leg {
            return None;
        }
        let axes = basis.axes(joint);
        let own = start.joints[joint].rotation;
        // A product of quaternions is linear in each, so the images of the four unit ones are the map's columns.
        let [x, y, z, w] = Vec4::AXES.map(Quat::from_vec4).map(|turn| {
            let turn = if context.mirror { math::mirrored(turn) } else { turn };
            Vec4::from(if local { own * turn } else { axes.conjugate() * turn * axes * own })
        });
        let to_own = Some(Mat4::from_cols(x, y, z, w)).filter(|&map| map != Mat4::IDENTITY).map(Box::new);
        Some(PlainTurn { joint, track: channel.track.clone(), to_own })
    }
}

impl BoundClip {
    /// The time at which a lagging channel is read. It catches up by the end, unless the clip is a cycle.
    fn lagged(&self, time: f64, lag: f64) -> f64 {
        let duration = self.clip.duration;
        match lag {
            _ if lag == 0.0 || duration == 0.0 => time,
            _ if self.clip.cyclic => (time - lag).rem_euclid(duration),
            _ => time - lag * f64::from(math::smoothstep((time.min(duration - time) / (3.0 * lag.abs())) as f32)),
        }
    }

    #[inline(never)]
    fn apply(&self, pose: &mut Pose, basis: &Basis, group: &ChannelGroup, time: f64) {
        let rig = &*self.rig;
        let read = |channel: &Channel| ChannelValue {
            value: channel.track.at(time),
            presence: channel.presence.as_ref().map_or(1.0, |presence| presence.at(time).x),
        };
        let readings = group.channels.iter().map(|(channel, _)| (&channel.property, read(channel)));
        let first = || read(&group.channels[0].0);
        let is_cartoon = self.clip.emote.as_ref().is_some_and(|emote| emote.is_cartoon);
        match group.driven {
            Driven::Body(channel) => add_to_body(&mut pose.body, channel, first().value.x, self.mirror),
            Driven::Dial(dial) => pose.dials[dial] = first().over(pose.dials[dial]),
            Driven::Expression(index) => {
                let expression = &rig.expressions[index];
                let weight = first().value.x.clamp(0.0, 1.0);
                for &(dial, value) in &expression.dials {
                    pose.dials[dial] += (value - basis.pose.dials[dial]) * weight;
                }
                for &(joint, turn) in &expression.turns {
                    let axes = basis.axes(joint);
                    let rotation = &mut pose.joints[joint].rotation;
                    *rotation = axes.conjugate() * math::slerp(Quat::IDENTITY, turn, weight) * axes * *rotation;
                }
                for &(joint, goal) in &expression.rotations {
                    let turn = goal * basis.pose.joints[joint].rotation.conjugate();
                    pose.joints[joint].rotation =
                        math::slerp(Quat::IDENTITY, turn, weight) * pose.joints[joint].rotation;
                }
            }
            Driven::Limb(index) => {
                let limb = &rig.limbs[index];
                let mut channels = JointChannels::gather(readings, limb.is_mirrored());
                if is_cartoon {
                    channels.tone_down(rig.cartoon);
                    let side = if limb.is_mirrored() { -1.0 } else { 1.0 };
                    channels.spread = if limb.is_leg { 0.0 } else { side * rig.arm_room };
                }
                channels.apply_to_limb(pose, rig, basis, index, group.limb_base);
                for (channel, socket) in
                    group.channels.iter().filter_map(|(channel, socket)| Some((channel, (*socket)?)))
                {
                    let length = limb.length(&rig.skeleton, &basis.pose.joints);
                    pose.limbs[index].touches.push(channels.touch(socket, read(channel).value.x, length));
                }
            }
            Driven::Joint { joint, local } => {
                let mut channels = JointChannels::gather(readings, self.mirror);
                if is_cartoon {
                    channels.tone_down(rig.cartoon);
                    channels.fit_to_size(rig.leg_length);
                }
                let turn = channels.apply_to_joint(pose, basis, joint, local);
                for (index, leg, foot) in rig.legs() {
                    let contact = &mut pose.limbs[index].contact;
                    if joint == leg.upper || joint == leg.lower {
                        contact.weight *= 1.0 - channels.shaped;
                    } else if joint == leg.end && !local {
                        // A planted foot rocks on its heel or toe.
                        contact.position += foot.rock(turn, f32::from((turn * Vec3::Z).y < 0.0));
                        contact.rotation = turn * contact.rotation;
                        contact.position.y +=
                            (contact.floor - foot.lowest(contact.position, contact.rotation)).max(0.0);
                    }
                }
            }
        }
    }
}

impl Motion for BoundClip {
    fn pose(&self, time: f64) -> Pose {
        let mut pose = self.start.clone();
        let basis = self.scope.basis(&self.rig);
        let time = time.clamp(0.0, self.clip.duration);
        let mut playhead = Playhead::new(time);
        for PlainTurn { joint, track, to_own } in &self.turns {
            let keyed = track.read(&mut playhead);
            pose.joints[*joint].rotation = Quat::from_vec4(to_own.as_ref().map_or(keyed, |map| **map * keyed));
        }
        for group in &self.groups {
            self.apply(&mut pose, basis, group, self.lagged(time, group.lag));
        }
        pose
    }

    fn timing(&self) -> Timing {
        Timing { duration: self.clip.duration, endless: false, sustain: self.clip.sustain }
    }

    fn scope(&self) -> Scope {
        self.scope.clone()
    }

    fn marks(&self, until: f64) -> Vec<Mark> {
        let events =
            self.clip.events.iter().map(|(time, name)| Mark { time: *time, kind: MarkKind::Event(name.clone()) });
        let keys = self.clip.channels.iter().flat_map(|channel| Mark::of_track(&channel.track));
        events
            .chain(keys)
            .chain(self.clip.poster.map(|time| Mark { time, kind: MarkKind::Poster }))
            .filter(|mark| (0.0..=until.min(self.clip.duration)).contains(&mark.time))
            .collect()
    }
}

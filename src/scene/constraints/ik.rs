//! IK in a shot: chains of an actor reaching for points, or for other things in it.

use glam::{Affine3A, Quat, Vec3};

use crate::base::{Error, Result, math};
use crate::figure::PointSpec;
use crate::rig::{Chain, JointSlice, LookAt, Rig, Socket, Swivel, Transform, TwoBone};
use crate::scene::actor::{Actor, ActorId, ActorSlice};
use crate::scene::graph::{Access, Cue, GraphInputs, Node, NodeContext, Slot, TICK_RATE};
use crate::scene::holding::Holding;
use crate::scene::place::BoundPoint;
use crate::scene::spec::{IkKind, IkSpec};
use crate::scene::state::{IkState, ShotState};

/// One entry of an actor's `ik`.
#[derive(Clone)]
pub struct IkChain {
    pub spec: IkSpec,
    pub actor: ActorId,
}

pub struct IkNode {
    /// Its place in [`ShotState::iks`].
    index: usize,
    chain: IkChain,
    target: Option<BoundPoint>,
    pole: Option<BoundPoint>,
    /// What its actor holds at any time. A hand reaches for such a thing where it would lie by itself.
    held: Vec<ActorId>,
    /// A frozen end bone in the shot's space, once known.
    frozen: Option<Affine3A>,
    /// A two-bone limb's plane at each tick, so that it goes on bending the way it has been.
    swivels: Vec<Option<Swivel>>,
}

pub fn find_all(actors: &ActorSlice<Actor>) -> Vec<IkChain> {
    let mut chains = Vec::new();
    for (index, actor) in actors.iter_enumerated() {
        chains.extend(actor.spec.iks.iter().map(|spec| IkChain { spec: spec.clone(), actor: index }));
    }
    chains
}

impl IkNode {
    pub fn new(index: usize, chain: IkChain, actors: &ActorSlice<Actor>, holds: &[Holding]) -> Result<Self> {
        let spec = &chain.spec;
        if spec.target.is_none() && matches!(spec.kind, IkKind::Look { .. }) {
            return Err(Error::new("a look needs a target").at(&spec.origin));
        }
        let bind = |point: &Option<PointSpec>| point.as_ref().map(|point| BoundPoint::new(point, actors)).transpose();
        Ok(Self {
            index,
            target: bind(&spec.target)?,
            pole: bind(&spec.pole)?,
            held: holds.iter().filter(|hold| hold.holder == chain.actor).map(|hold| hold.thing).collect(),
            frozen: None,
            swivels: Vec::new(),
            chain,
        })
    }

    /// In the shot's space.
    fn locate(&self, point: &BoundPoint, context: &NodeContext, state: &ShotState) -> Vec3 {
        let GraphInputs { actors, duration, .. } = context.inputs;
        let own_box = &actors[self.chain.actor].spec;
        let space = if self.chain.spec.in_actor_space { own_box.placement(context.time) } else { Affine3A::IDENTITY };
        point.locate(context.time, &space, |place| {
            if self.held.contains(&place.actor) {
                let thing = &actors[place.actor];
                place.placement_on(thing.rig(), &thing.posed(context.time, duration)).translation.into()
            } else {
                place.position(actors, state)
            }
        })
    }

    /// The plane at the last tick that is known, and the seconds since.
    fn earlier_swivel(&self, time: f64) -> Option<(Swivel, f32)> {
        let tick = ((time * TICK_RATE).max(0.0) as usize).min(self.swivels.len().checked_sub(1)?);
        let age = (time - tick as f64 / TICK_RATE).max(0.0) as f32;
        Some((self.swivels[tick]?, age))
    }

    /// Turns the chain all the way. The points are in figure space.
    fn solve(
        &self,
        rig: &Rig,
        locals: &mut JointSlice<Transform>,
        target: Vec3,
        pole: Option<Vec3>,
        time: f64,
    ) -> Option<Swivel> {
        let spec = &self.chain.spec;
        match spec.kind {
            IkKind::TwoBone { ref limb, soften } => {
                let limit = |joint| spec.limits[spec.joints.iter().position(|&link| link == joint)?].as_ref();
                let solver = TwoBone {
                    limb,
                    target,
                    pole,
                    soften,
                    upper_limit: limit(limb.upper),
                    lower_limit: limit(limb.lower),
                };
                return Some(solver.solve(&rig.skeleton, locals, self.earlier_swivel(time)));
            }
            IkKind::Chain(solver) => {
                Chain { joints: &spec.joints, limits: &spec.limits, solver, target, pole }.solve(&rig.skeleton, locals);
            }
            IkKind::Look { forward, cone } => {
                let up = math::perpendicular(rig.upright(spec.end()) * Vec3::Y, forward);
                LookAt { joints: &spec.joints, forward, up, target, cone }.solve(&rig.skeleton, locals);
            }
        }
        None
    }

    /// The end bone's orientation in figure space, if it is frozen or given.
    fn end_rotation(&self, actor: &Actor, placement: &Affine3A, time: f64) -> Option<Quat> {
        let spec = &self.chain.spec;
        if let Some(frozen) = self.frozen {
            return Some(math::rotation_of(&(math::safe_inverse(placement) * frozen)));
        }
        let turn = spec.rotation.as_ref()?.at(time);
        let own_box = actor.spec.placement(time);
        // A flipped actor's hand turns as the mirror image of the number given, since a bone cannot be mirrored.
        let flip = Affine3A::from_scale(Vec3::new(own_box.matrix3.determinant().signum(), 1.0, 1.0));
        let space = if spec.in_actor_space { own_box } else { flip };
        let axes = math::rotation_of(&(math::safe_inverse(placement) * space));
        Some(axes * turn * actor.rig().upright(spec.end()).conjugate())
    }
}

impl Node for IkNode {
    fn access(&self, actors: &ActorSlice<Actor>) -> Access {
        let IkChain { spec, actor } = &self.chain;
        let skeleton = |actor: ActorId| &actors[actor].rig().skeleton;
        let mut reads = vec![Slot::joint(*actor, skeleton(*actor).parent(spec.top()))];
        let places = self.target.iter().chain(&self.pole).filter_map(|point| point.place.as_ref());
        for place in places.filter(|place| !self.held.contains(&place.actor)) {
            // Turning a joint does not move the joint itself.
            let joint = place.socket.as_ref().and_then(|socket| match socket.local.translation {
                Vec3::ZERO => skeleton(place.actor).parent(socket.joint),
                _ => Some(socket.joint),
            });
            reads.push(Slot::joint(place.actor, joint));
        }
        Access {
            label: format!("the IK of '{}.{}'", actors[*actor].spec.name, skeleton(*actor).name(spec.end())),
            origin: spec.origin.clone(),
            reads,
            writes: vec![Slot::joint(*actor, Some(spec.top()))],
            ..Access::default()
        }
    }

    fn apply(&self, context: &NodeContext, state: &mut ShotState) {
        let spec = &self.chain.spec;
        if state.actors[self.chain.actor].is_limp {
            return;
        }
        let given = self.target.as_ref().map(|target| self.locate(target, context, state));
        let target = given.or(self.frozen.map(|frozen| frozen.translation.into()));
        let pole = self.pole.as_ref().map(|pole| self.locate(pole, context, state));
        state.iks[self.index] = IkState { target, pole, swivel: None };
        let weight = spec.weight_at(context.time);
        let (Some(target), true) = (target, weight > 0.0) else { return };

        let actor = &context.inputs.actors[self.chain.actor];
        let posed = &mut state.actors[self.chain.actor];
        let to_figure = math::safe_inverse(&posed.to_shot());
        let target = to_figure.transform_point3(target);
        let pole = pole.map(|pole| to_figure.transform_point3(pole));
        let locals = &mut posed.pose.joints;
        let before: Vec<Quat> = spec.joints.iter().map(|&joint| locals[joint].rotation).collect();
        state.iks[self.index].swivel = self.solve(actor.rig(), locals, target, pole, context.time);
        if let Some(rotation) = self.end_rotation(actor, &posed.placement, context.time) {
            actor.rig().skeleton.set_rotation(locals, spec.end(), rotation);
        }
        if weight < 1.0 {
            for (&joint, before) in spec.joints.iter().zip(before) {
                locals[joint].rotation = math::slerp(before, locals[joint].rotation, weight);
            }
        }
        // The hand has left what it touched, where a drawing would go on showing it.
        for (limb, state) in actor.rig().limbs.iter().zip(&mut posed.pose.limbs) {
            if spec.joints.contains(&limb.lower) {
                state.blend_touches(&[], 1.0 - weight, 0.0);
            }
        }
    }

    fn cues(&self) -> Vec<Cue> {
        let freezes = self.target.is_none();
        Vec::from_iter(freezes.then_some(Cue::Start(self.chain.spec.span.start)))
    }

    fn wants_ticks(&self) -> bool {
        matches!(self.chain.spec.kind, IkKind::TwoBone { .. })
    }

    fn record(&mut self, cue: Cue, actors: &ActorSlice<Actor>, state: &ShotState) {
        if cue == Cue::Tick {
            self.swivels.push(state.iks[self.index].swivel);
        } else {
            let IkChain { spec, actor } = &self.chain;
            let end = Socket { name: String::new(), joint: spec.end(), local: Transform::IDENTITY };
            self.frozen = Some(state.actors[*actor].socket(actors[*actor].rig(), &end));
        }
    }

    fn forget(&mut self) {
        self.frozen = None;
        self.swivels.clear();
    }
}

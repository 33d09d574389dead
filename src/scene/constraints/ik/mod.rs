//! IK in a shot: chains of an actor reaching for points, or for other things in it.

mod goal;
mod whole_body;

use glam::{Affine3A, Quat, Vec3};

use crate::base::{Error, Result, math};
use crate::rig::{Chain, JointSlice, LookAt, Rig, Socket, SplineChain, Transform, TwoBone};
use crate::scene::actor::{Actor, ActorId, ActorSlice};
use crate::scene::graph::{Access, Cue, Node, NodeContext, Slot, last_tick};
use crate::scene::holding::Holding;
use crate::scene::spec::{IkKind, IkSpec};
use crate::scene::state::{IkMemory, IkState, ShotState};
use goal::Goal;
pub use whole_body::WholeBodyNode;

/// One entry of an actor's `ik`.
#[derive(Clone)]
pub struct IkChain {
    pub spec: IkSpec,
    pub actor: ActorId,
    goal: Goal,
}

pub struct IkNode {
    /// Its place in [`ShotState::iks`].
    index: usize,
    chain: IkChain,

    /// A frozen end bone in the shot's space, once known.
    frozen: Option<Affine3A>,
    /// One for each tick.
    memories: Vec<Option<IkMemory>>,
}

/// What a chain reaches for at one time, in figure space.
struct Aim {
    target: Vec3,
    pole: Option<Vec3>,
    through: Vec<Vec3>,
    /// The figure's units in a meter.
    unit: f32,
}

pub fn find_all(actors: &ActorSlice<Actor>, holds: &[Holding]) -> Result<Vec<IkChain>> {
    let mut chains = Vec::new();
    for (index, actor) in actors.iter_enumerated() {
        for spec in &actor.spec.iks {
            if spec.target.is_none() && matches!(spec.kind, IkKind::Look { .. }) {
                return Err(Error::new("a look needs a target").at(&spec.origin));
            }
            chains.push(IkChain { spec: spec.clone(), actor: index, goal: Goal::new(spec, index, actors, holds)? });
        }
    }
    Ok(chains)
}

impl IkNode {
    pub fn new(index: usize, chain: IkChain) -> Self {
        Self { index, chain, frozen: None, memories: Vec::new() }
    }

    /// Turns the chain all the way.
    fn solve(&self, rig: &Rig, locals: &mut JointSlice<Transform>, aim: Aim, time: f64) -> Option<IkMemory> {
        let spec = &self.chain.spec;
        let Aim { target, pole, through, unit } = aim;
        let (memory, age) = last_tick(&self.memories, time).unwrap_or_default();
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
                let earlier = if let Some(IkMemory::Swivel(swivel)) = memory { Some((swivel, age)) } else { None };
                return Some(IkMemory::Swivel(solver.solve(&rig.skeleton, locals, earlier)));
            }
            IkKind::Spline(ref spline) => {
                let solver = SplineChain {
                    joints: &spec.joints,
                    points: &[&through[..], &[target]].concat(),
                    along: spline.along.as_ref().map(|along| along.at(time) * unit),
                    twist: spline.twist.at(time).to_radians(),
                };
                let earlier = if let Some(IkMemory::Roll(roll)) = memory { Some((roll, age)) } else { None };
                return Some(IkMemory::Roll(solver.solve(&rig.skeleton, locals, earlier)));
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

    /// The end bone's orientation in figure space, if it is frozen or given. `held` places a target that is held.
    fn end_rotation(&self, actor: &Actor, placement: &Affine3A, held: Option<Affine3A>, time: f64) -> Option<Quat> {
        let spec = &self.chain.spec;
        if let Some(frozen) = self.frozen {
            return Some(math::rotation_of(&(math::safe_inverse(placement) * frozen)));
        }
        let turn = spec.rotation.as_ref()?.at(time);
        let own_box = actor.spec.placement(time);
        // A flipped actor's hand turns as the mirror image of the number given, since a bone cannot be mirrored.
        let flip = Affine3A::from_scale(Vec3::new(own_box.matrix3.determinant().signum(), 1.0, 1.0));
        let space = held.unwrap_or(if spec.in_actor_space { own_box } else { flip });
        let axes = math::rotation_of(&(math::safe_inverse(placement) * space));
        Some(axes * turn * actor.rig().upright(spec.end()).conjugate())
    }
}

impl Node for IkNode {
    fn access(&self, actors: &ActorSlice<Actor>) -> Access {
        let IkChain { spec, actor, goal } = &self.chain;
        let skeleton = &actors[*actor].rig().skeleton;
        let mut reads = goal.reads();
        reads.insert(0, Slot::joint(*actor, skeleton.parent(spec.top())));
        Access {
            label: format!("the IK of '{}.{}'", actors[*actor].spec.name, skeleton.name(spec.end())),
            origin: spec.origin.clone(),
            reads,
            writes: vec![Slot::joint(*actor, Some(spec.top()))],
            ..Access::default()
        }
    }

    fn apply(&self, context: &NodeContext, state: &mut ShotState) {
        let IkChain { spec, goal, .. } = &self.chain;
        if state.actors[self.chain.actor].is_limp {
            return;
        }
        let target = goal.target(context, state).or(self.frozen.map(|frozen| frozen.translation.into()));
        let pole = goal.pole(context, state);
        state.iks[self.index] = IkState { target, pole, memory: None };
        let weight = spec.weight_at(context.time);
        let (Some(target), true) = (target, weight > 0.0) else { return };

        let actor = &context.inputs.actors[self.chain.actor];
        let to_figure = math::safe_inverse(&state.actors[self.chain.actor].to_shot());
        let aim = Aim {
            target: to_figure.transform_point3(target),
            pole: pole.map(|pole| to_figure.transform_point3(pole)),
            through: goal.through(context, state).into_iter().map(|point| to_figure.transform_point3(point)).collect(),
            unit: 1.0 / state.actors[self.chain.actor].scale().max(1e-9),
        };
        let held = goal.held_placement(context, state);
        let posed = &mut state.actors[self.chain.actor];
        let locals = &mut posed.pose.joints;
        let before: Vec<Transform> = spec.joints.iter().map(|&joint| locals[joint]).collect();
        state.iks[self.index].memory = self.solve(actor.rig(), locals, aim, context.time);
        if let Some(rotation) = self.end_rotation(actor, &posed.placement, held, context.time) {
            actor.rig().skeleton.set_rotation(locals, spec.end(), rotation);
        } else if let (true, IkKind::TwoBone { limb, .. }) = (spec.whole_body, &spec.kind) {
            actor.rig().bend_wrist_off_floor(locals, limb);
        }
        if weight < 1.0 {
            for (&joint, before) in spec.joints.iter().zip(before) {
                locals[joint] = before.blend(&locals[joint], weight);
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
        let freezes = self.chain.spec.target.is_none();
        Vec::from_iter(freezes.then_some(Cue::Start(self.chain.spec.span.start)))
    }

    fn wants_ticks(&self) -> bool {
        matches!(self.chain.spec.kind, IkKind::TwoBone { .. } | IkKind::Spline(_))
    }

    fn record(&mut self, cue: Cue, actors: &ActorSlice<Actor>, state: &ShotState) {
        if cue == Cue::Tick {
            self.memories.push(state.iks[self.index].memory);
        } else {
            let IkChain { spec, actor, .. } = &self.chain;
            let end = Socket { name: String::new(), joint: spec.end(), local: Transform::IDENTITY };
            self.frozen = Some(state.actors[*actor].socket(actors[*actor].rig(), &end));
        }
    }

    fn forget(&mut self) {
        self.frozen = None;
        self.memories.clear();
    }
}

//! An actor's spring bones: ears, tails and antennae that lag and wobble after its motion.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec3A};
use typed_index_collections::ti_vec;

use crate::base::{Lazy, Result, math};
use crate::figure::JointCollider;
use crate::rig::JointId;
use crate::scene::actor::{Actor, ActorId, ActorSlice, PerActor};
use crate::scene::graph::{Access, Extent, GraphInputs, Node, NodeContext, NodeKind, Scheduled, Slot, schedule};
use crate::scene::holding::{Holding, is_ever_held};
use crate::scene::sim_space::{SimSpace, Sizing, ends_as_it_began};
use crate::scene::state::ShotState;
use crate::sim::{Schedule, SimCache, Solid, Solver, SpringBone, SpringBones, Surroundings};

/// The most seconds that springs run before the shot.
const MOST_SETTLING: f64 = 4.0;

/// Some of an actor's springy chains, simulated together.
struct SpringNode {
    actor: ActorId,
    /// The top joint of each chain.
    roots: Vec<JointId>,
    /// The figure's set of colliders that the chains stay out of, if its file declares them.
    collider_set: Option<usize>,
    is_held: bool,
    /// Actors that a later pass moves as a whole, and that the springs therefore cannot collide with.
    unplaced: Vec<ActorId>,
    /// Nothing if no joint of the chains has a bone.
    simulation: Lazy<Option<SpringSimulation>>,
}

struct SpringSimulation {
    tips: Vec<BoneTip>,
    cache: SimCache<SpringBones>,
}

struct BoneTip {
    joint: JointId,
    /// In the joint's space.
    offset: Vec3,
}

/// The nodes for all springs, which come after `others`.
///
/// A simulation evaluates the shot at each of its ticks, so an actor's chains share one where they can: in the same
/// pass, with the same colliders. They are in different passes when, say, a hand with a springy ribbon reaches for a springy ear.
pub fn nodes(others: &[Box<dyn Node>], actors: &ActorSlice<Actor>, holds: &[Holding]) -> Result<Vec<Box<dyn Node>>> {
    let mut chains = Vec::new();
    for (index, actor) in actors.iter_enumerated() {
        chains.extend(roots(actor).into_iter().map(|root| SpringNode::new(index, actor, root, holds)));
    }
    if chains.is_empty() {
        return Ok(Vec::new());
    }
    let mut accesses: Vec<Access> = others.iter().map(|node| node.access(actors)).collect();
    accesses.extend(chains.iter().map(|chain| chain.access(actors)));
    let mut chain_passes = vec![0; chains.len()];
    // For each actor, the last pass that moves it as a whole.
    let mut placed_in: PerActor<usize> = ti_vec![0; actors.len()];
    for Scheduled { node, pass, .. } in schedule(&accesses, actors)? {
        if let Some(chain) = node.checked_sub(others.len()) {
            chain_passes[chain] = pass;
        }
        for slot in accesses[node].writes.iter().filter(|slot| slot.extent == Extent::Placement) {
            placed_in[slot.actor] = pass;
        }
    }

    let mut merged: BTreeMap<(ActorId, usize, Option<usize>), SpringNode> = BTreeMap::new();
    for (chain, pass) in chains.into_iter().zip(chain_passes) {
        let roots = chain.roots.clone();
        let first = || {
            let unplaced = actors.keys().filter(|&actor| placed_in[actor] > pass).collect();
            SpringNode { roots: Vec::new(), unplaced, simulation: Lazy::default(), ..chain }
        };
        merged.entry((chain.actor, pass, chain.collider_set)).or_insert_with(first).roots.extend(roots);
    }
    Ok(merged.into_values().map(|node| Box::new(node) as _).collect())
}

/// The springy joints that have none above them.
fn roots(actor: &Actor) -> Vec<JointId> {
    let springy: BTreeSet<JointId> = actor.spec.springs.iter().map(|spring| spring.joint).collect();
    let is_root = |joint: &JointId| !actor.rig().skeleton.lineage(*joint).skip(1).any(|above| springy.contains(&above));
    springy.iter().copied().filter(is_root).collect()
}

/// A bone ends at its first child. The last of a chain ends across its vertices, and is left alone if it has none.
/// In a chain that a file declares, only the bones that it names swing. `top` is the joint whose settings apply.
fn tip(actor: &Actor, joint: JointId, top: JointId) -> Option<Vec3> {
    let declared = &actor.spec.figure.chains.bones;
    if declared.contains_key(&top) {
        return declared.get(&joint).map(|bone| bone.tip);
    }
    let skeleton = &actor.rig().skeleton;
    let mut children = skeleton.children(joint).iter().map(|&child| skeleton.rest()[child].translation);
    children.find(|offset| offset.length() > 1e-6).or_else(|| {
        let solid = actor.spec.figure.colliders().iter().find(|collider| collider.joint == joint)?.solid;
        let thickness = solid.shape.thickness() * solid.place.matrix3.y_axis.length();
        let tip = 2.0 * Vec3::from(solid.place.translation);
        (tip.length() > 0.4 * thickness).then_some(tip)
    })
}

impl SpringNode {
    fn new(index: ActorId, actor: &Actor, root: JointId, holds: &[Holding]) -> Self {
        let is_held = is_ever_held(holds, index);
        let collider_set = actor.spec.figure.chains.bones.get(&root).map(|bone| bone.colliders);
        Self {
            actor: index,
            roots: vec![root],
            collider_set,
            is_held,
            unplaced: Vec::new(),
            simulation: Lazy::default(),
        }
    }

    fn simulate(&self, inputs: GraphInputs) -> Option<SpringSimulation> {
        let actor = &inputs.actors[self.actor];
        let skeleton = &actor.rig().skeleton;
        let is_own = |&joint: &JointId| {
            skeleton.joints()[joint].is_bone && self.roots.iter().any(|&root| skeleton.is_within(joint, root))
        };
        let mut tips: Vec<BoneTip> = Vec::new();
        let mut bones: Vec<SpringBone> = Vec::new();
        for joint in skeleton.order().iter().copied().filter(is_own) {
            let spec =
                skeleton.lineage(joint).find_map(|above| actor.spec.springs.iter().rfind(|spec| spec.joint == above));
            let Some(spec) = spec else { continue };
            let Some(offset) = tip(actor, joint, spec.joint) else { continue };
            let parent = skeleton.lineage(joint).find_map(|above| tips.iter().position(|tip| tip.joint == above));
            let radius = spec.bone.radius.map(|radius| radius * actor.spec.steady_scale());
            bones.push(SpringBone { parent, radius, ..spec.bone });
            tips.push(BoneTip { joint, offset });
        }
        let settling = bones.iter().map(|bone| bone.spring.settling_time()).reduce(f64::max)?.min(MOST_SETTLING);
        let looped = inputs.spec.looping.unwrap_or_else(|| !self.is_held && ends_as_it_began(actor, inputs.duration));
        let schedule = Schedule::new(SpringBones::RATE, inputs.duration, looped, settling);
        let bones = SpringBones { bones, size: actor.rig().leg_length * actor.spec.steady_scale() };
        Some(SpringSimulation { tips, cache: SimCache::new(bones, schedule) })
    }

    fn surroundings(&self, simulation: &SpringSimulation, context: &NodeContext, time: f64) -> Surroundings {
        let GraphInputs { spec, actors, .. } = context.inputs;
        let actor = &actors[self.actor];
        let mut state = context.replay.before_lagging(time);
        let space = SimSpace::enter(actor, self.actor, Sizing::Steady, &mut state, time);
        let mut around = space.surroundings(spec.gravity, spec.wind.at(time));
        let posed = &state.actors[self.actor];
        let joints = posed.joints(actor.rig());
        for tip in &simulation.tips {
            let matrix = posed.to_shot() * joints[tip.joint];
            around.targets.extend([matrix.translation, matrix.transform_point3a(tip.offset.into())]);
        }
        if simulation.cache.solver.bones.iter().all(|bone| bone.radius.is_none()) {
            return around;
        }
        around.floor = spec.floor();
        if let Some(set) = self.collider_set {
            let placed = |JointCollider { joint, solid, .. }: &JointCollider| {
                Some(Solid { place: posed.to_shot() * joints[*joint] * solid.place, ..*solid })
            };
            around.solids.extend(actor.spec.figure.chains.collider_sets[set].iter().map(placed));
            return around;
        }
        let is_springy = |joint| simulation.tips.iter().any(|tip| actor.rig().skeleton.is_within(joint, tip.joint));
        for (index, other) in actors.iter_enumerated().filter(|(index, _)| !self.unplaced.contains(index)) {
            for (solid, collider) in other.solids(&state.actors[index], time).into_iter().zip(other.colliders()) {
                if index != self.actor || !is_springy(collider.joint) {
                    around.solids.push(solid);
                }
            }
        }
        around
    }
}

impl Node for SpringNode {
    fn access(&self, actors: &ActorSlice<Actor>) -> Access {
        let spec = &actors[self.actor].spec;
        let chain = |&root: &JointId| Slot { actor: self.actor, extent: Extent::Subtree(root) };
        Access {
            label: format!("the springs of '{}'", spec.name),
            origin: spec.origin.clone(),
            kind: NodeKind::Lagging,
            reads: self.roots.iter().map(chain).collect(),
            writes: self.roots.iter().map(chain).collect(),
            ..Access::default()
        }
    }

    /// Turns every spring bone to where its simulation has it.
    fn apply(&self, context: &NodeContext, state: &mut ShotState) {
        let Some(simulation) = self.simulation.get_or_make(|| self.simulate(context.inputs)) else { return };
        let positions = simulation.cache.positions(context.time, &|time| self.surroundings(simulation, context, time));
        let skeleton = &context.inputs.actors[self.actor].rig().skeleton;
        let pose = &mut state.actors[self.actor].pose;
        for (tip, position) in simulation.tips.iter().zip(positions) {
            let matrix = skeleton.matrix(&pose.joints, tip.joint);
            let animated = matrix.transform_vector3(tip.offset);
            let simulated = position / Vec3A::from(pose.body.scale()) - matrix.translation;
            if let (Some(from), Some(to)) = (animated.try_normalize(), simulated.try_normalize()) {
                skeleton.turn(&mut pose.joints, tip.joint, math::arc(from, to.into()));
            }
        }
    }
}

//! What joins an animal's legs, and which end of it is the front.

use glam::Vec3;

use super::Creature;
use super::legs::Standing;
use crate::base::Bounds;
use crate::rig::topology::Topology;
use crate::rig::{JointId, JointVertices, Skeleton};

const FRONT_WORDS: [&str; 6] = ["head", "neck", "jaw", "nose", "front", "eye"];
const REAR_WORDS: [&str; 4] = ["tail", "hind", "rear", "abdomen"];

/// The share of the skeleton's length within which a joint is on its middle.
const OFF_MIDDLE: f32 = 0.03;

/// The level axis that an animal faces along, if the skeleton has legs.
pub fn facing(skeleton: &Skeleton, vertices: &JointVertices) -> Option<Vec3> {
    let topology = Topology::new(skeleton, vertices);
    // Fore and hind legs may mirror each other too, but then more of the skeleton is left over.
    let lopsidedness = |left: Vec3| {
        let bones = || skeleton.ids().filter(|&joint| topology.is_bone(joint)).map(|joint| topology.positions[joint]);
        let middle = Bounds::around(bones()).center();
        let image = |point: Vec3| point - 2.0 * (point - middle).project_onto_normalized(left);
        let miss = |point: Vec3| bones().map(|other| other.distance(image(point))).fold(f32::MAX, f32::min);
        bones().take(200).map(miss).sum::<f32>()
    };
    let left = if lopsidedness(Vec3::Z) < 0.5 * lopsidedness(Vec3::X) { Vec3::Z } else { Vec3::X };
    let pairs = Standing::new(&topology, left).pairs();
    let hips = pairs.iter().map(|[left, right]| topology.middle([left[0], right[0]]));
    let middle = hips.reduce(|a, b| a + b)? / pairs.len() as f32;
    let axis = left.cross(Vec3::Y);
    let vote = |joint: JointId| {
        let says = f32::from(topology.says(joint, &FRONT_WORDS)) - f32::from(topology.says(joint, &REAR_WORDS));
        says * (topology.positions[joint] - middle).dot(axis)
    };
    let by_names: f32 =
        skeleton.ids().filter(|&joint| topology.is_bone(joint) && !topology.is_helper(joint)).map(vote).sum();
    // With no names to go by, feet point ahead.
    let feet = pairs.iter().flatten().filter_map(|leg| leg.last_chunk::<2>().filter(|_| leg.len() > 3));
    let by_feet: f32 = feet.map(|&[ball, toe]| (topology.positions[toe] - topology.positions[ball]).dot(axis)).sum();
    Some(if (if by_names == 0.0 { by_feet } else { by_names }) < 0.0 { -axis } else { axis })
}

impl Creature {
    /// The trunk of an animal that faces +z, from the tops of its legs.
    pub fn around(skeleton: &Skeleton, vertices: &JointVertices, hips: &[JointId]) -> Option<Self> {
        let topology = Topology::new(skeleton, vertices);
        let mut hips = hips.to_vec();
        hips.sort_by(|&a, &b| topology.positions[a].z.total_cmp(&topology.positions[b].z));
        let fork = |&[a, b]: &[JointId; 2]| topology.common_ancestor(a, b);
        let (rear, front) = (fork(hips.first_chunk()?)?, fork(hips.last_chunk()?)?);
        let joining = topology.common_ancestor(rear, front)?;
        // All of a spider's legs may hang from the front of a body that starts further back.
        let is_flesh = |&joint: &JointId| !vertices.of(joint).is_empty();
        let pelvis = skeleton.lineage(joining).skip(1).take_while(is_flesh).last().unwrap_or(joining);
        let back = skeleton.path(pelvis, front).ok()?;

        let size = topology.depths[pelvis];
        let is_central = |&joint: &JointId| {
            topology.is_bone(joint)
                && topology.side(joint).is_none()
                && ((topology.positions[joint].x - topology.positions[pelvis].x).abs() < OFF_MIDDLE * size
                    || topology.says(joint, &["tail", "neck", "head"]))
                && !hips.iter().any(|&hip| skeleton.is_within(hip, joint))
        };
        let central_under = |joint: JointId| topology.branches[joint].iter().copied().filter(is_central);
        let trunk = [&back[..], &skeleton.path(pelvis, rear).ok()?].concat();
        // The central chain that has the word in it, or else goes furthest that way.
        let outermost = |way: Vec3, word: &str, from: JointId| {
            let merit = |start: JointId| {
                let is_named = topology.body_under(start).iter().any(|&joint| topology.says(joint, &[word]));
                (is_named, (topology.tip(start) - topology.positions[from]).dot(way))
            };
            let best = |starts: &mut dyn Iterator<Item = JointId>| {
                starts.max_by(|&a, &b| merit(a).0.cmp(&merit(b).0).then(merit(a).1.total_cmp(&merit(b).1)))
            };
            let start = best(&mut trunk.iter().flat_map(|&joint| central_under(joint)));
            let start = start.filter(|&start| merit(start).0 || merit(start).1 > 0.0);
            std::iter::successors(start, |&joint| best(&mut central_under(joint))).collect::<Vec<_>>()
        };
        let mut neck = outermost(Vec3::Z, "head", front);
        let mut tail = outermost(Vec3::NEG_Z, "tail", rear);
        tail.retain(|joint| !neck.contains(joint));
        // Unnamed, the head is the bone that carries most of the surface.
        let named = neck.iter().position(|&joint| topology.says(joint, &["head"]));
        let head = named.or((0..neck.len()).max_by_key(|&index| vertices.of(neck[index]).len()));
        neck.truncate(head.map_or(0, |head| head + 1));
        Some(Self { back, neck, tail })
    }
}

//! Plays a recording on another tree than its own: the same one rehung, or another figure's with most of its bones.
//!
//! Each joint is placed relative to the nearest one above it that both trees have. So a bone that one of them lacks, or
//! has elsewhere, changes nothing below it.

use glam::{Affine3A, Quat, Vec3};
use rustc_hash::FxHashMap;

use crate::base::{Notes, Result, bail, math, names};
use crate::rig::{JointId, JointSlice, PerJoint, Skeleton, Transform};

/// The least share of the bones that a clip moves which a figure must have.
const SHARED: f32 = 0.5;
/// Bones whose directions in their own spaces have a smaller cosine than this were given other axes.
const SAME_AXES: f32 = 0.8;
/// Bones within this share of the same length, once units are allowed for, are the same.
const SAME_LENGTH: f32 = 0.01;
const MOST_NAMED: usize = 6;

pub struct Fitting {
    /// Parents first.
    links: Vec<Link>,
    /// The rig's units in one of the recording's.
    pub scale: f32,
}

/// How one of the rig's joints follows one of the recording's.
struct Link {
    joint: JointId,
    source: JointId,
    /// The nearest joint above that both have: the rig's, and the recording's.
    anchor: Option<[JointId; 2]>,
    /// Whether the source hangs straight from the anchor, so that its local transform is all that is needed.
    is_direct: bool,
    /// From the source's anchor's space to the rig's, for offsets and for rotations.
    to_anchor: Affine3A,
    anchor_turn: Quat,
    /// From the source's own axes to the joint's.
    own_turn: Quat,
    /// Added to the source's offset from its anchor, where the rig's bone has another length.
    offset: Vec3,
    growth: Vec3,
}

/// A name without the namespace that each export of a rig may change: `mixamorig1:Hips` is `hips`.
fn bare(name: &str) -> String {
    name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase()
}

/// For each of the rig's joints, the recording's of that name.
fn matches(own: &Skeleton, rig: &Skeleton) -> PerJoint<Option<JointId>> {
    let is_prefix = own.len() <= rig.len() && own.ids().all(|joint| own.name(joint) == rig.name(joint));
    let bones = own.ids().rev().filter(|&joint| own.joints()[joint].is_bone);
    let by_bare_name: FxHashMap<String, JointId> = bones.map(|joint| (bare(own.name(joint)), joint)).collect();
    let source = |joint: JointId| {
        if is_prefix {
            return (usize::from(joint) < own.len()).then_some(joint);
        }
        // The nodes above the bones carry each file's own units and axes, and are the same in name only.
        let is_bone = |source: &JointId| own.joints()[*source].is_bone || rig.joints()[joint].is_bone;
        own.find(rig.name(joint)).or_else(|| by_bare_name.get(&bare(rig.name(joint))).copied()).filter(is_bone)
    };
    rig.ids().map(source).collect()
}

/// Refuses a rig that has too few of the bones that move, and says which are skipped otherwise.
fn report_missing(
    own: &Skeleton,
    keyed: &JointSlice<bool>,
    sources: &JointSlice<Option<JointId>>,
    notes: &Notes,
) -> Result<()> {
    let mut is_missing: PerJoint<bool> = own.ids().map(|joint| keyed[joint] && own.joints()[joint].is_bone).collect();
    let moved = is_missing.iter().filter(|&&moves| moves).count();
    sources.iter().flatten().for_each(|&source| is_missing[source] = false);
    let missing: Vec<&str> = own.ids().filter(|&joint| is_missing[joint]).map(|joint| own.name(joint)).collect();
    let mut quoted: Vec<String> = missing.iter().take(MOST_NAMED).map(|name| format!("'{name}'")).collect();
    quoted.extend((missing.len() > MOST_NAMED).then(|| format!("{} more", missing.len() - MOST_NAMED)));
    let listed = names::listed(quoted.iter().map(String::as_str));
    if (moved - missing.len()) as f32 <= SHARED * moved as f32 && moved > 0 {
        bail!(
            "the clip moves {listed}, which this figure lacks; if both are humanoids, or animals with as many legs, \
             use retarget {{ clip, from = its_file, to = figure }}"
        );
    }
    if !missing.is_empty() {
        notes.add(format!("a clip moves {listed}, which its figure lacks; that much of it is skipped"));
    }
    Ok(())
}

impl Fitting {
    /// `keyed` are the recording's joints that have tracks.
    pub fn new(own: &Skeleton, keyed: &JointSlice<bool>, rig: &Skeleton, notes: &Notes) -> Result<Option<Self>> {
        let is_same = |joint: JointId| {
            own.name(joint) == rig.name(joint)
                && own.parent(joint) == rig.parent(joint)
                && own.rest()[joint] == rig.rest()[joint]
        };
        if own.len() == rig.len() && own.ids().all(is_same) {
            return Ok(None);
        }
        let sources = matches(own, rig);
        report_missing(own, keyed, &sources, notes)?;
        let pair = |joint: JointId| Some([joint, sources[joint]?]);
        let anchor = |joint: JointId| rig.lineage(joint).skip(1).find_map(pair);
        let (rig_rest, own_rest) = (rig.matrices(rig.rest()), own.matrices(own.rest()));

        // Each bone that both have, in figure space and in that of the joint that it starts from.
        let bone = |[joint, source]: [JointId; 2]| {
            let [top, own_top] = anchor(joint)?;
            let ends = [(rig_rest[top], rig_rest[joint]), (own_rest[own_top], own_rest[source])];
            let lengths = ends.map(|(top, end)| top.translation.distance(end.translation));
            let ways = ends.map(|(top, end)| math::safe_inverse(&top).transform_point3(end.translation.into()));
            (lengths[0].min(lengths[1]) > 1e-7)
                .then(|| (lengths[0] / lengths[1], ways[0].normalize().dot(ways[1].normalize())))
        };
        let (ratios, cosines): (Vec<f32>, Vec<f32>) = rig.ids().filter_map(pair).filter_map(bone).unzip();
        let scale = math::median(ratios.iter().copied()).filter(|ratio| (ratio - 1.0).abs() > 1e-4).unwrap_or(1.0);
        let has_same_axes = math::median(cosines).is_none_or(|cosine| cosine > SAME_AXES);
        let alike = ratios.iter().filter(|&&ratio| (ratio / scale - 1.0).abs() < SAME_LENGTH).count();
        // A file of motion alone may rest in any pose. So where the bones agree, the hips go where it says.
        let has_same_build = has_same_axes && 10 * alike >= 9 * ratios.len();

        let carried = rig.subtree_sizes();
        let carries_most = |joint: JointId| 2 * carried[joint] > ratios.len();

        let turn = |[joint, source]: [JointId; 2]| {
            let [rig, own] = [rig_rest[joint], own_rest[source]].map(|rest| math::rotation_of(&rest));
            if has_same_axes { Quat::IDENTITY } else { own.conjugate() * rig }
        };
        let size = |matrix: &Affine3A| matrix.matrix3.y_axis.length().max(1e-12);
        let link = |[joint, source]: [JointId; 2]| {
            let anchor = anchor(joint);
            let own_top = anchor.map(|[_, own_top]| own_top);
            let mut between = own.lineage(source).take_while(|&above| Some(above) != own_top);
            let is_below = own_top.is_none_or(|top| own.is_within(source, top));
            if is_below && !between.any(|above| keyed[above]) {
                return None;
            }
            let [rig_top, own_top_rest] =
                anchor.map_or([Affine3A::IDENTITY; 2], |[top, own]| [rig_rest[top], own_rest[own]]);
            let anchor_turn = anchor.map_or(Quat::IDENTITY, turn).conjugate();
            let units = Vec3::splat(scale * size(&own_top_rest) / size(&rig_top));
            let to_anchor = Affine3A::from_scale_rotation_translation(units, anchor_turn, Vec3::ZERO);
            let [rig_local, own_local] = [(rig_top, rig_rest[joint]), (own_top_rest, own_rest[source])]
                .map(|(top, rest)| Transform::nearest(&(math::safe_inverse(&top) * rest)));
            let offset = rig_local.translation - to_anchor.transform_vector3(own_local.translation);
            let growth = rig_local.scale / own_local.scale;
            Some(Link {
                joint,
                source,
                anchor,
                is_direct: own.parent(source) == own_top,
                to_anchor,
                anchor_turn,
                own_turn: turn([joint, source]),
                offset: if has_same_build && carries_most(joint) { Vec3::ZERO } else { offset },
                growth: if growth.is_finite() { growth } else { Vec3::ONE },
            })
        };
        Ok(Some(Self { links: rig.order().iter().copied().filter_map(pair).filter_map(link).collect(), scale }))
    }

    pub fn driven(&self) -> impl Iterator<Item = JointId> {
        self.links.iter().map(|link| link.joint)
    }

    /// The rig's joints, from the recording's own in a pose.
    pub fn apply(&self, own: &Skeleton, posed: &JointSlice<Transform>, rig: &Skeleton) -> PerJoint<Transform> {
        let matrices = own.matrices(posed);
        let mut locals = rig.rest().to_vec();
        for link in &self.links {
            let [top, own_top] = [0, 1].map(|which| link.anchor.map(|anchor| anchor[which]));
            let relative = if link.is_direct {
                posed[link.source]
            } else {
                let from_top = own_top.map_or(Affine3A::IDENTITY, |top| math::safe_inverse(&matrices[top]));
                Transform::nearest(&(from_top * matrices[link.source]))
            };
            let mut local = Transform {
                translation: link.to_anchor.transform_vector3(relative.translation) + link.offset,
                rotation: link.anchor_turn * relative.rotation * link.own_turn,
                scale: relative.scale * link.growth,
            };
            if let Some(parent) = rig.parent(link.joint).filter(|&parent| Some(parent) != top) {
                local = Transform::nearest(&(math::safe_inverse(&rig.relative(&locals, parent, top)) * local.matrix()));
            }
            locals[link.joint] = local;
        }
        locals
    }
}

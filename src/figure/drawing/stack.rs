//! What drawing a puppet's parts needs: which show, in what order, and in which groups.

use std::sync::Arc;

use glam::Affine3A;

use super::tree::path_tails;
use crate::curve::Curve;
use crate::frame::{Composite, Group, Item};
use crate::mesh::Part;
use crate::rig::{DialId, DialSlice, JointSlice, LimbJoints};

/// A dial calls up its substitute once it passes this.
const RAISED: f32 = 0.5;
/// A limb comes to the front once its end is this share of its length toward the viewer, by adding so much to its order.
/// It goes to the back likewise. Of two limbs that do, the nearer is in front.
const REACHING: f32 = 0.3;
const TO_FRONT: f32 = 10_000.0;

pub struct LayerStack {
    /// One for each of the figure's parts.
    pub layers: Vec<StackedLayer>,
    pub groups: Vec<StackedGroup>,
    /// For each layer or group that gives way, the dials for which it does.
    pub swaps: Vec<Vec<DialId>>,
    /// The dial that numbers the frame, in an animated drawing.
    pub frame_dial: Option<DialId>,
}

pub struct StackedLayer {
    pub path: String,
    /// Its own, or that of its group.
    pub alias: Option<String>,
    pub group: Option<usize>,
    pub order: Curve<f32>,
    /// Its place in the file, which settles equal orders.
    pub rank: usize,
    /// The part that it is clipped to, whose keyed order it shares.
    pub base: Option<usize>,
    /// The limb with whose reach it comes to the front.
    pub far_half_of: Option<LimbJoints>,
    pub is_clipped: bool,
    /// The swaps of which any hides it.
    pub hidden_by: Vec<usize>,
    /// For each substitute that it is or is in, the swaps and dials of which one must call that up.
    pub called_by: Vec<Vec<(usize, DialId)>>,
    /// In order; empty for a still layer.
    pub frames: Vec<usize>,
}

pub struct StackedGroup {
    pub parent: Option<usize>,
    pub opacity: f32,
    pub composite: Composite,
    pub mask: Option<StackedMask>,
}

pub enum StackedMask {
    /// A picture of its own, and whether that reveals or conceals.
    Picture(Vec<Part>, Composite),
    /// It shows only on these parts.
    Parts(Vec<usize>),
}

impl StackedLayer {
    /// `joints` are in figure space.
    pub fn order_at(&self, time: f64, joints: &JointSlice<Affine3A>) -> f32 {
        let reach = self.far_half_of.map_or(0.0, |limb| {
            let [top, middle, end] = limb.all().map(|joint| joints[joint].translation);
            (end.z - top.z) / (top.distance(middle) + middle.distance(end))
        });
        self.order.at(time) + if reach.abs() > REACHING { TO_FRONT * reach } else { 0.0 }
    }

    /// What it answers to: its path and those of its groups, and each tail of those.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let paths = std::iter::successors(Some(self.path.as_str()), |path| Some(path.rsplit_once('/')?.0));
        paths.flat_map(path_tails).chain(self.alias.as_deref())
    }
}

impl LayerStack {
    /// The dial that a swap obeys: the highest of those that are raised.
    fn winner(&self, swap: usize, dials: &DialSlice<f32>) -> Option<DialId> {
        let raised = self.swaps[swap].iter().copied().filter(|&dial| dials[dial] > RAISED);
        raised.max_by(|&a, &b| dials[a].total_cmp(&dials[b]))
    }

    pub fn shows(&self, part: usize, dials: &DialSlice<f32>) -> bool {
        let StackedLayer { hidden_by, called_by, frames, .. } = &self.layers[part];
        let frame = self.frame_dial.map_or(0, |dial| dials[dial].round() as usize);
        (frames.is_empty() || frames.binary_search(&frame).is_ok())
            && hidden_by.iter().all(|&swap| self.winner(swap, dials).is_none())
            && called_by.iter().all(|calls| calls.iter().any(|&(swap, dial)| self.winner(swap, dials) == Some(dial)))
    }

    /// Puts the items of the parts that show in order and in their groups, each group followed by its mask.
    ///
    /// `order` gives a part's, `deform` makes a mask's item, and `outer` is the group that holds everything. A layer
    /// that is ordered away from the rest of its group opens that group a second time.
    pub fn arrange(
        &self,
        mut shown: Vec<(usize, Item)>,
        order: impl Fn(usize) -> f32,
        deform: impl Fn(&Part) -> Item,
        outer: Option<&Arc<Group>>,
    ) -> Vec<Item> {
        shown.sort_by(|&(a, _), &(b, _)| {
            order(a).total_cmp(&order(b)).then(self.layers[a].rank.cmp(&self.layers[b].rank))
        });
        let mut items = Vec::with_capacity(shown.len());
        let close = |items: &mut Vec<Item>, (index, group): (usize, Arc<Group>)| {
            let (mask, composite): (Vec<Item>, _) = match &self.groups[index].mask {
                None => return,
                Some(StackedMask::Picture(parts, composite)) => (parts.iter().map(&deform).collect(), *composite),
                Some(StackedMask::Parts(parts)) => {
                    let own = shown.iter().filter(|(part, _)| parts.contains(part));
                    (own.map(|(_, item)| item.clone()).collect(), Composite::Reveal)
                }
            };
            let group = Some(Group::within(Some(&group), 1.0, composite));
            items.extend(mask.into_iter().map(|item| Item { group: group.clone(), ..item }));
        };
        let mut open: Vec<(usize, Arc<Group>)> = Vec::new();
        for (part, item) in shown.iter().filter(|(part, _)| !self.is_masked_away(*part, &shown)) {
            let mut path: Vec<usize> = self.groups_of(*part).collect();
            path.reverse();
            let shared = path.iter().zip(&open).take_while(|(group, open)| **group == open.0).count();
            open.drain(shared..).rev().for_each(|group| close(&mut items, group));
            for &index in &path[shared..] {
                let StackedGroup { opacity, composite, .. } = self.groups[index];
                open.push((index, Group::within(open.last().map(|parent| &parent.1).or(outer), opacity, composite)));
            }
            items.push(Item { group: open.last().map(|group| &group.1).or(outer).cloned(), ..item.clone() });
        }
        open.into_iter().rev().for_each(|group| close(&mut items, group));
        items
    }

    /// From the innermost outward.
    fn groups_of(&self, part: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.layers[part].group, |&group| self.groups[group].parent)
    }

    /// Whether a part shows only on others, of which none shows.
    fn is_masked_away(&self, part: usize, shown: &[(usize, Item)]) -> bool {
        self.groups_of(part).any(|group| match &self.groups[group].mask {
            Some(StackedMask::Parts(parts)) => !shown.iter().any(|(other, _)| parts.contains(other)),
            _ => false,
        })
    }
}

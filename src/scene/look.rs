//! How an actor looks at one time: its parts deformed, colored and put in order.

use glam::{Affine3A, Vec4};

use super::pixel_hold::PixelHold;
use super::spec::ActorSpec;
use crate::figure::{Drawing, LayerStack, Planes};
use crate::frame::{BlendMode, Composite, Group, Item, ItemKind};
use crate::mesh::Part;
use crate::rig::{DialSlice, PerJoint, Pose};

pub struct Look<'a> {
    spec: &'a ActorSpec,
    dials: &'a DialSlice<f32>,
    /// In figure space, and the skin's matrices that come of them.
    joints: PerJoint<Affine3A>,
    matrices: PerJoint<Affine3A>,
    placement: Affine3A,
    time: f64,
    with_normals: bool,
}

impl<'a> Look<'a> {
    /// `placement` takes figure space to the shot's.
    pub fn new(
        spec: &'a ActorSpec,
        pose: &'a Pose,
        planes: Planes,
        placement: Affine3A,
        time: f64,
        with_normals: bool,
    ) -> Self {
        let joints = spec.figure.rig.skeleton.matrices(&pose.joints);
        let matrices = spec.figure.skin_matrices(pose, &joints, planes);
        Self { spec, dials: &pose.dials, joints, matrices, placement, time, with_normals }
    }

    /// Its joints in the shot's space.
    pub fn placed_joints(&self) -> PerJoint<Affine3A> {
        self.matrices.iter().map(|matrix| self.placement * *matrix).collect()
    }

    /// Holds the slow parts of a solid figure on their pixels.
    pub fn held(mut self, hold: Option<(&PixelHold, usize)>) -> Self {
        if let (Some((hold, actor)), false) = (hold, self.spec.figure.is_flat()) {
            hold.hold(actor, &self.spec.figure, &self.placement, &mut self.matrices);
        }
        self
    }

    /// Each of some parts that shows, with its index.
    pub fn shown(&self, parts: &[Part]) -> impl Iterator<Item = (usize, Item)> {
        let parts = if self.spec.is_visible(self.time) { parts } else { &[] };
        parts.iter().enumerate().filter_map(|(index, part)| Some((index, self.item(index, part)?)))
    }

    /// An actor that is tinted as a whole fades as one group, so that its parts do not show through each other.
    pub fn draw(&self) -> Vec<Item> {
        let figure = &self.spec.figure;
        let mut shown: Vec<(usize, Item)> = self.shown(&figure.parts).collect();
        let opacity = self.opacity();
        let is_one_picture = figure.drawing.as_ref().is_some_and(|drawing| drawing.stack.layers.len() == 1);
        let fade = (opacity < 1.0 && !is_one_picture)
            .then(|| Group::within(None, opacity, Composite::Over(BlendMode::Normal)));
        if fade.is_some() {
            for (_, item) in &mut shown {
                item.tint.w /= opacity;
                item.group.clone_from(&fade);
            }
        }
        match &figure.drawing {
            Some(Drawing { stack, .. }) => {
                stack.arrange(shown, |part| self.order(stack, part), |mask| self.deformed(mask), fade.as_ref())
            }
            None => shown.into_iter().map(|(_, item)| item).collect(),
        }
    }

    fn opacity(&self) -> f32 {
        let whole = self.spec.appearances.iter().filter(|each| each.parts.len() == self.spec.figure.parts.len());
        whole.filter_map(|appearance| Some(appearance.tint.as_ref()?.at(self.time).0.w)).product()
    }

    /// A clipped layer goes where its base is ordered.
    fn order(&self, stack: &LayerStack, part: usize) -> f32 {
        let given = |part: usize| self.spec.appearances_of(part).filter_map(|each| each.order.as_ref()).last();
        let layer = &stack.layers[part];
        let keyed = given(layer.base.unwrap_or(part));
        keyed.map_or_else(|| layer.order_at(self.time, &self.joints), |order| order.at(self.time))
    }

    fn item(&self, index: usize, part: &Part) -> Option<Item> {
        if !self.spec.figure.shows(index, self.dials) || self.spec.hides(index, self.time) {
            return None;
        }
        let tints = self.spec.appearances_of(index).filter_map(|appearance| appearance.tint.as_ref());
        let tint = tints.fold(Vec4::ONE, |tint, curve| tint * curve.at(self.time).0);
        let color = self.spec.appearances_of(index).filter_map(|appearance| appearance.color.as_ref()).last();
        let color = color.map(|color| color.at(self.time));
        let sheen = self.spec.appearances_of(index).map(|appearance| appearance.sheen).fold(0.0, f32::max);
        (tint.w > 0.0).then(|| Item { color, tint, sheen, part: Some(index), ..self.deformed(part) })
    }

    fn deformed(&self, part: &Part) -> Item {
        let Self { matrices, placement, .. } = self;
        let is_flat = self.spec.figure.is_flat();
        let kind = if is_flat { ItemKind::Drawing(placement.translation.into()) } else { ItemKind::Solid };
        let skinning = self.spec.skinning.unwrap_or(part.skinning);
        let vertices = part.deform(matrices, self.dials, placement, skinning, self.with_normals);
        Item {
            mirrored: part.is_mirrored(matrices, placement),
            partly_mirrored: part.is_partly_mirrored(matrices),
            ..Item::new(part.mesh.clone(), vertices, kind)
        }
    }
}

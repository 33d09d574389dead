//! Items that are drawn off screen together, and then laid on the picture as one.

use std::sync::Arc;

use glam::Vec4;

use super::blend::BlendMode;

/// Items are in the same group if they follow each other in the frame and share it.
#[derive(Debug)]
pub struct Group {
    pub parent: Option<Arc<Group>>,
    pub opacity: f32,
    pub composite: Composite,
}

/// What a finished group does to what lies under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Composite {
    /// It is painted over it.
    Over(BlendMode),
    /// It is painted only where something is already, and adds no coverage.
    Atop(BlendMode),
    /// Its items mix with what is under the group, as if there were none; only its opacity and its mask apply.
    PassThrough,
    /// It is the mask of its parent, which shows only where this is drawn. It comes last in its parent.
    Reveal,
    /// It is the mask of its parent, which shows only where this is not drawn.
    Conceal,
}

impl Group {
    pub fn within(parent: Option<&Arc<Self>>, opacity: f32, composite: Composite) -> Arc<Self> {
        Arc::new(Self { parent: parent.cloned(), opacity, composite })
    }
}

impl BlendMode {
    /// `top` over `under`, both premultiplied. Where only one covers, it shows as it is; where both do, they mix.
    pub fn over(self, under: Vec4, top: Vec4) -> Vec4 {
        top * (1.0 - under.w) + self.atop(under, top)
    }

    /// Like [`Self::over`], but with nothing where only `top` covers.
    pub fn atop(self, under: Vec4, top: Vec4) -> Vec4 {
        let straight = |color: Vec4| (color.truncate() / color.w.max(1e-6)).min(glam::Vec3::ONE);
        let both = self.mix(straight(under), straight(top)).extend(1.0) * (under.w * top.w);
        both + under * (1.0 - top.w)
    }
}

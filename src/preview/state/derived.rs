//! What is worked out about the chosen actor when it is first needed, and forgotten at the next load.

use std::cell::OnceCell;
use std::rc::Rc;

use super::PreviewState;
use crate::motion::Mark;
use crate::motion::posing::PoseTarget;
use crate::preview::action::PreviewMode;
use crate::preview::edit::{ChannelCurve, RigView, Sheet};
use crate::project::Project;
use crate::scene::ActorJoint;

#[derive(Default)]
pub struct Derived {
    marks: OnceCell<Vec<Mark>>,
    layers: OnceCell<Vec<[f64; 2]>>,
    sheet: OnceCell<Rc<Sheet>>,
    pub curves: OnceCell<[Vec<ChannelCurve>; 2]>,
    rig_view: OnceCell<Option<RigView>>,
}

impl PreviewState {
    pub fn marks(&self) -> &[Mark] {
        let own = || Some(self.shot()?.actors()[self.actor()?].marks(self.shot()?.duration()));
        self.derived.marks.get_or_init(|| own().unwrap_or_default())
    }

    /// When each of the actor's layers starts and stops.
    pub fn layers(&self) -> &[[f64; 2]] {
        let own = || Some(self.shot()?.world().layer_spans(self.actor()?));
        self.derived.layers.get_or_init(|| own().unwrap_or_default())
    }

    pub fn sheet(&self) -> &Rc<Sheet> {
        let own = || Some(Sheet::new(self.project.as_ref()?, self.shot()?, self.actor()?));
        self.derived.sheet.get_or_init(|| Rc::new(own().unwrap_or_default()))
    }

    /// The chosen joint or its limb, as a pose names it.
    fn target(&self) -> Option<&str> {
        let rig = self.shot()?.actors()[self.actor()?].rig();
        Some(PoseTarget::turning(rig, self.joint()?).name(rig))
    }

    /// The row whose curves show: the one picked, or the chosen joint's, or the first.
    pub fn row(&self) -> Option<&str> {
        let mut rows = self.sheet().rows.iter().map(|row| row.target.as_str());
        match (&self.row, self.target()) {
            (Some(picked), _) => rows.find(|&row| Some(row) == picked.as_deref()),
            (None, Some(target)) => {
                rows.find(|&row| ["_L", "_R"].iter().any(|side| row.replace("_LR", side) == target))
            }
            (None, None) => rows.next(),
        }
    }

    /// Those of that row: as they are, and as they were pinned.
    pub fn curves(&self) -> &[Vec<ChannelCurve>; 2] {
        let of = |project: &Project, known: Option<&Sheet>| {
            let (name, actor) = (self.shot()?.name(), self.actor()?);
            let shot = project.shots.iter().find(|shot| shot.name() == name)?;
            let rig = shot.actors().get(actor)?.rig();
            let joint = self.joint.as_ref().and_then(|name| Some(ActorJoint { actor, joint: rig.find_joint(name)? }));
            Some(match self.row() {
                Some(row) => match known {
                    Some(sheet) => ChannelCurve::of_row(sheet, row, rig),
                    None => ChannelCurve::of_row(&Sheet::new(project, shot, actor), row, rig),
                },
                None => ChannelCurve::evaluated(shot, actor, joint),
            })
        };
        self.derived.curves.get_or_init(|| {
            [(&self.project, Some(&**self.sheet())), (&self.pinned, None)]
                .map(|(own, sheet)| own.as_deref().and_then(|own| of(own, sheet)).unwrap_or_default())
        })
    }

    pub fn can_rig(&self) -> bool {
        RigView::is_offered(&self.sheet().actor)
    }

    pub fn rig_view(&self) -> Option<&RigView> {
        let own = || RigView::new(&self.shot()?.actors()[self.actor()?].spec).ok();
        (self.mode() == PreviewMode::Rig && self.can_rig()).then(|| self.derived.rig_view.get_or_init(own).as_ref())?
    }
}

//! `fix`: a clip that is mended for whichever figure plays it.

use std::sync::Arc;

use super::Repair;
use crate::base::{Origin, Result};
use crate::figure::Figure;
use crate::mesh::bone_parts;
use crate::motion::{BindContext, Layers, Motion, Source};
use crate::scene::{ActorId, ActorSpec, Rule, Shot, ShotSpec};

pub struct Fix {
    pub source: Arc<dyn Source>,
    /// Whether its end must meet its start. By default it must if it repeats, or if it fills a shot that loops.
    pub looping: Option<bool>,
    pub waived: Vec<Rule>,
    pub origin: Origin,
}

/// The figure that has the context's rig. Under `retarget`, only the bones of that one are known.
fn figure_of(context: &BindContext) -> Arc<Figure> {
    let playing = context.figure.clone().and_then(|figure| figure.downcast::<Figure>().ok());
    playing.filter(|figure| Arc::ptr_eq(&figure.rig, &context.rig)).unwrap_or_else(|| {
        Arc::new(Figure::new((*context.rig).clone(), bone_parts(&context.rig.skeleton, |_| None, |_| false)))
    })
}

impl Fix {
    fn build(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        // Clips are mended on level ground, and then fitted to the shot's as any other is.
        let motion = self.source.bind(&BindContext { terrain: None, ..context.clone() })?;
        let timing = motion.timing();
        let fills_loop = context.period.is_some_and(|period| (period - timing.duration).abs() < 1e-3);
        let mut actor = ActorSpec::new("the clip".to_owned(), figure_of(context), self.origin.clone());
        actor.motion = Layers { bottom: Some(Arc::new(motion)), layers: Vec::new() };
        let mut shot = ShotSpec::of(String::new(), actor);
        shot.scene.looping = self.looping.or(fills_loop.then_some(true));
        shot.scene.waived.clone_from(&self.waived);

        let repair = Repair::new(&Shot::new(shot)?, ActorId::FIRST)?;
        for left in repair.after.iter().filter(|finding| finding.is_fault()) {
            let place = self.origin.file().map(|file| format!("{file}:{}: ", self.origin.line())).unwrap_or_default();
            context.notes.add(format!(
                "{place}fix could not mend {} at {:.2} s: {}",
                left.rule.name(),
                left.t,
                left.message
            ));
        }
        match repair.mended {
            Some(mended) => Ok(Arc::new(mended)),
            None => self.source.bind(context),
        }
    }
}

impl Source for Fix {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        self.build(context).map_err(|error| error.at(&self.origin))
    }
}

//! A model used without a script: one shot for each of its clips.

use std::path::Path;
use std::sync::Arc;

use super::{Project, Settings, host};
use crate::base::{Origin, Result, bail, names};
use crate::import;
use crate::motion::{Recording, Retime, Source};
use crate::scene::{ActorSpec, Shot, ShotSpec};

pub(super) fn load(path: &Path, settings: &Settings) -> Result<Project> {
    let import::Model { figure, notes, files } = import::model(path)?;
    let (figure, name) = (Arc::new(figure), host::stem(path));
    if let Some((param, _)) = settings.params.first() {
        bail!("a model has no parameters, so there is no '{param}' to set");
    }
    let mut motions: Vec<(String, Option<Arc<dyn Source>>)> = Vec::new();
    if !settings.emotes.is_empty() {
        if figure.rig.roles.is_none() {
            bail!("{} cannot play an emote: {}", path.display(), figure.rig.why_not_humanoid());
        }
        motions.extend(host::stock_emotes(&settings.emotes)?.into_iter().map(|(name, emote)| (name, Some(emote))));
    } else if !settings.rest {
        let names = clip_names(&figure.clips, &name);
        motions.extend(
            choose(&settings.clips, &names)?
                .into_iter()
                .map(|clip| (names[clip].clone(), Some(Arc::new(figure.clips[clip].clone()) as _))),
        );
    }
    if motions.is_empty() {
        motions.push((name.clone(), None));
    }
    let shot = |(title, motion): (String, Option<Arc<dyn Source>>)| {
        let mut actor = ActorSpec::new(name.replace('.', "_"), figure.clone(), Origin::default());
        let repeated = |motion| Arc::new(Retime { endless: Some(true), ..Retime::of(motion, Origin::default()) }) as _;
        actor.motion.bottom = if settings.duration.is_some() { motion.map(repeated) } else { motion };
        ShotSpec { actors: vec![actor], ..ShotSpec::new(title, Origin::default()) }
    };
    let shots =
        settings.apply(motions.into_iter().map(shot).collect())?.into_iter().map(Shot::new).collect::<Result<_>>()?;
    Ok(Project { shots, model: Some(figure), files, notes, ..Project::default() })
}

/// A different name for each clip. One with none is named after the file.
fn clip_names(clips: &[Recording], file: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (index, clip) in clips.iter().enumerate() {
        let own = clip.name.clone().filter(|name| !name.is_empty());
        let name =
            own.unwrap_or_else(|| if clips.len() == 1 { file.to_owned() } else { format!("{file}_{}", index + 1) });
        names.push(if names.contains(&name) { format!("{name}#{}", index + 1) } else { name });
    }
    names
}

fn choose(patterns: &[String], names: &[String]) -> Result<Vec<usize>> {
    let mut chosen = Vec::new();
    for pattern in patterns {
        let found = match pattern.parse::<usize>() {
            Ok(number) if (1..=names.len()).contains(&number) => vec![number - 1],
            Ok(number) if !names.contains(pattern) => {
                bail!("there is no clip {number}: the file has {}, counted from 1", names.len())
            }
            _ => names::matching("clip", pattern, names.iter().map(String::as_str))?,
        };
        chosen.extend(found.into_iter().filter(|clip| !chosen.contains(clip)).collect::<Vec<_>>());
    }
    Ok(if patterns.is_empty() { (0..names.len()).collect() } else { chosen })
}

//! Finds the actors that several shots share, and samples them.

use std::sync::Arc;

use super::actor::GlbActor;
use super::parenting::steady_holder;
use super::sampling;
use crate::base::Result;
use crate::rig::JointId;
use crate::scene::{Actor, ActorId, Shot};

/// One actor of the file: for each shot, which of its actors that is.
type Appearances = Vec<Option<ActorId>>;

pub fn gather<'a>(shots: &[&'a Shot]) -> Result<Vec<GlbActor<'a>>> {
    let cast = cast(shots);
    let mut glb_actors = Vec::new();
    for (first, appearances) in &cast {
        let holder = holder(shots, &cast, appearances);
        let mut glb_actor = GlbActor::new(first, holder);
        if let Some((index, joint)) = holder {
            glb_actor.fit_to_bone(cast[index].0, joint);
        }
        for (shot, appearance) in shots.iter().zip(appearances) {
            let parent = |actor| holder.and(steady_holder(shot, actor));
            let samples = appearance.map(|actor| sampling::sample(shot, actor, parent(actor), &glb_actor.channels));
            glb_actor.samples.push(samples.transpose()?);
        }
        glb_actor.rest_in_grip();
        glb_actors.push(glb_actor);
    }
    Ok(glb_actors)
}

/// Actors that play one figure in different shots are one, and those with one name are matched first.
fn cast<'a>(shots: &[&'a Shot]) -> Vec<(&'a Actor, Appearances)> {
    let mut cast: Vec<(&Actor, Appearances)> = Vec::new();
    for (number, shot) in shots.iter().enumerate() {
        for (index, actor) in shot.actors().iter_enumerated() {
            let is_free = |&known: &usize| {
                let (first, appearances) = &cast[known];
                appearances[number].is_none() && Arc::ptr_eq(&first.spec.figure, &actor.spec.figure)
            };
            let known = (0..cast.len()).filter(is_free).min_by_key(|&known| cast[known].0.spec.name != actor.spec.name);
            let place = known.unwrap_or_else(|| {
                cast.push((actor, vec![None; shots.len()]));
                cast.len() - 1
            });
            cast[place].1[number] = Some(index);
        }
    }
    cast
}

/// The one of the cast and its joint that hold an actor throughout every shot that it is in.
fn holder(shots: &[&Shot], cast: &[(&Actor, Appearances)], appearances: &Appearances) -> Option<(usize, JointId)> {
    let in_shot = |(number, actor): (usize, ActorId)| {
        let (holder, joint) = steady_holder(shots[number], actor)?;
        Some((cast.iter().position(|(_, others)| others[number] == Some(holder))?, joint))
    };
    let present = appearances.iter().enumerate().filter_map(|(number, actor)| Some((number, (*actor)?)));
    present.map(in_shot).reduce(|all, next| if all == next { all } else { None })?
}

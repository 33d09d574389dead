//! Moves the target or the pole of an IK chain, where the script gives its point.

use glam::Vec3;

use super::keys::VALUE_DECIMALS;
use super::subject::{ON_KEY, Subject};
use crate::base::origin::PathStep;
use crate::base::{Result, bail, math};
use crate::project::Written;
use crate::script::source::Patch;
use crate::script::source::text::{number, table};

pub fn set(patch: &mut Patch, subject: &Subject, chain: usize, field: &str, time: f64, point: Vec3) -> Result<()> {
    let chains = &subject.shot().world().constraints.iks;
    let index = chains.iter().take(chain).filter(|other| other.actor == subject.actor_id).count();
    let Some((ik, chain)) = subject.sheet.actor.at(&["ik".into(), PathStep::Item(index)]).zip(chains.get(chain)) else {
        bail!("locked: this chain is not written in a script");
    };
    let to_own = math::safe_inverse(&subject.actor().spec.placement(time));
    let point = if chain.spec.in_actor_space { to_own.transform_point3(point) } else { point };
    let coordinates = point.to_array().map(|coordinate| number(coordinate.into(), VALUE_DECIMALS));
    let is_its = |written: &Written| {
        ik.field(field).and_then(Written::table).zip(written.table()).is_some_and(|(a, b)| std::ptr::eq(a, b))
    };
    let (holder, step) = match subject.sheet.lists.iter().find(|list| is_its(&list.written)) {
        Some(list) => match list.key_near(time, ON_KEY) {
            Some(item) => (list.key(item), list.value_step()),
            None => return list.insert(patch, time, table(coordinates)),
        },
        None => (ik, field.into()),
    };
    set_point(patch, holder, step, &coordinates)
}

/// Changes each number that a point has, so that one which is computed says so.
pub fn set_point(patch: &mut Patch, holder: &Written, step: PathStep, coordinates: &[String]) -> Result<()> {
    let Some(point) = holder.get(&step).filter(|point| point.is_in_script()) else {
        return patch.set(holder, &[step], table(coordinates.to_vec()));
    };
    for (index, (own, text)) in point.items().iter().zip(coordinates).enumerate() {
        if own.number() != text.parse().ok() {
            patch.set(point, &[PathStep::Item(index)], text.clone())?;
        }
    }
    Ok(())
}

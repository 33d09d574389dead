//! The entries of an actor's `ik`.

use glam::Vec3;

use super::rig::read_limit;
use super::timebase::Timebase;
use crate::base::Result;
use crate::rig::{ChainSolver, JointId, LimbJoints, Rig};
use crate::scene::{IkKind, IkSpec};
use crate::script::value::{Arg, Data, Fields, amount};

const FIELDS: [&str; 21] = [
    "limb", "from", "to", "look", "target", "offset", "pole", "freeze", "rotation", "space", "solver", "soften",
    "bend", "hinge", "limits", "forward", "cone", "weight", "start", "stop", "fade",
];
const TWO_BONE_FIELDS: [&str; 3] = ["soften", "bend", "hinge"];
const SOLVERS: [(&str, Option<ChainSolver>); 3] =
    [("two_bone", None), ("ccd", Some(ChainSolver::Ccd)), ("jacobian", Some(ChainSolver::Jacobian))];
/// The share of full reach that `soften = true` stands for.
const SOFTENING: f32 = 0.06;
const LOOK_CONE: f64 = 80.0;

pub fn read_ik(arg: &Arg, rig: &Rig, timebase: &Timebase) -> Result<IkSpec> {
    let fields = arg.fields(&FIELDS)?;
    let (kind, joints) = if fields.get("look").is_some() { look(&fields, rig)? } else { reach(&fields, rig)? };
    let mut limits: Vec<_> = joints.iter().map(|&joint| rig.skeleton.joints()[joint].limit).collect();
    for (name, limit) in fields.entries("limits")? {
        let joint = limit.blame(rig.joint(name))?;
        let link = joints
            .iter()
            .position(|&link| link == joint)
            .ok_or_else(|| limit.error(format!("'{name}' is not in this chain")))?;
        limits[link] = Some(read_limit(&limit, &rig.skeleton, joint)?);
    }
    let mut target = None;
    if fields.or("freeze", false)? {
        fields.forbid(
            &["target", "offset", "rotation"],
            "cannot go with freeze, which keeps the end as it is at the start",
        )?;
    } else {
        let mut point = fields.need("target")?.point(timebase)?;
        if point.of.is_none() {
            fields.forbid(&["offset"], "is for a target that is a name")?;
        }
        point.offset = fields.curve("offset", timebase)?.unwrap_or(point.offset);
        target = Some(point);
    }
    let span = fields.span()?;
    timebase.reach(span.stop.unwrap_or(span.start + span.fade[0]));
    Ok(IkSpec {
        kind,
        joints,
        limits,
        target,
        pole: fields.with("pole", |pole| pole.point(timebase))?,
        in_actor_space: fields
            .with("space", |space| space.choice("space", &[("shot", false), ("actor", true)]))?
            .unwrap_or(false),
        rotation: fields.curve("rotation", timebase)?,
        weight: fields.curve_or("weight", timebase, 1.0)?,
        span,
        origin: arg.origin(),
    })
}

fn joint(arg: &Arg, rig: &Rig) -> Result<JointId> {
    arg.blame(rig.joint(arg.text()?))
}

fn look(fields: &Fields, rig: &Rig) -> Result<(IkKind, Vec<JointId>)> {
    fields.forbid(
        &[&["limb", "to", "pole", "freeze", "rotation", "solver", "limits"], &TWO_BONE_FIELDS[..]].concat(),
        "cannot go with look",
    )?;
    let eye = joint(fields.need("look")?, rig)?;
    let top = fields.with("from", |from| joint(from, rig))?.unwrap_or(eye);
    let forward = rig.upright(eye) * fields.with("forward", Arg::direction)?.unwrap_or(Vec3::Z);
    let cone = fields.with("cone", |cone| cone.within(0.0, 180.0))?.unwrap_or(if rig.roles.is_some() {
        LOOK_CONE
    } else {
        180.0
    });
    Ok((IkKind::Look { forward, cone: cone.to_radians() as f32 }, fields.table.blame(rig.skeleton.path(top, eye))?))
}

fn reach(fields: &Fields, rig: &Rig) -> Result<(IkKind, Vec<JointId>)> {
    fields.forbid(&["forward", "cone"], "is for look")?;
    let (top, middle, end) = match fields.get("limb") {
        Some(name) => {
            fields.forbid(&["from", "to"], "cannot go with limb, which stands for both")?;
            let limb = &rig.limbs[name.blame(rig.limb(name.text()?))?];
            (limb.upper, Some(limb.lower), limb.end)
        }
        None => (joint(fields.need("from")?, rig)?, None, joint(fields.need("to")?, rig)?),
    };
    let joints = fields.table.blame(rig.skeleton.path(top, end))?;
    let declared = rig.limbs.iter().find(|limb| (limb.upper, limb.end) == (top, end)).map(|limb| limb.lower);
    let middle = middle.or(declared).or((joints.len() == 3).then(|| joints[1]));
    let solver = fields.with("solver", |solver| solver.choice("solver", &SOLVERS))?;
    let kind = match (solver, middle) {
        _ if top == end => {
            return Err(fields.table.error("from and to are the same joint; a chain needs at least one bone"));
        }
        (None | Some(None), Some(middle)) => {
            let soften =
                |arg: &Arg| Ok(amount(arg, 0.5)? * if matches!(arg.data, Data::Bool(_)) { SOFTENING } else { 1.0 });
            let hinge = fields.with("hinge", Arg::direction)?;
            let bend = fields.with("bend", Arg::direction)?;
            fields.table.blame(IkKind::two_bone(
                rig,
                LimbJoints { upper: top, lower: middle, end },
                hinge,
                bend,
                fields.with("soften", soften)?.unwrap_or(0.0),
            ))?
        }
        (Some(None), None) => {
            return Err(fields
                .table
                .error(format!("this chain has {} bones; use solver = \"ccd\" or \"jacobian\"", joints.len() - 1)));
        }
        (solver, _) => {
            fields.forbid(&TWO_BONE_FIELDS, "is for two bones; a longer chain takes a pole and limits")?;
            IkKind::Chain(solver.flatten().unwrap_or(ChainSolver::Jacobian))
        }
    };
    Ok((kind, joints))
}

//! The entries of an actor's `ik`.

use glam::Vec3;

use super::rig::read_limit;
use super::timebase::Timebase;
use crate::base::Result;
use crate::figure::PointSpec;
use crate::rig::{ChainSolver, JointId, Limb, LimbJoints, Rig};
use crate::scene::{IkKind, IkSpec, SplineSpec};
use crate::script::value::{Arg, Data, Fields, amount};

const FIELDS: [&str; 25] = [
    "limb",
    "from",
    "to",
    "look",
    "target",
    "offset",
    "pole",
    "freeze",
    "rotation",
    "space",
    "solver",
    "soften",
    "bend",
    "hinge",
    "limits",
    "forward",
    "cone",
    "weight",
    "start",
    "stop",
    "fade",
    "through",
    "along",
    "twist",
    "whole_body",
];
const TWO_BONE_FIELDS: [&str; 3] = ["soften", "bend", "hinge"];
const SPLINE_FIELDS: [&str; 3] = ["through", "along", "twist"];
const SOLVERS: [(&str, Solver); 4] = [
    ("two_bone", Solver::TwoBone),
    ("ccd", Solver::Chain(ChainSolver::Ccd)),
    ("jacobian", Solver::Chain(ChainSolver::Jacobian)),
    ("spline", Solver::Spline),
];
/// The share of full reach that `soften = true` stands for.
const SOFTENING: f32 = 0.06;
const LOOK_CONE: f64 = 80.0;

#[derive(Clone, Copy)]
enum Solver {
    TwoBone,
    Chain(ChainSolver),
    Spline,
}

pub fn read_ik(arg: &Arg, rig: &Rig, timebase: &Timebase) -> Result<IkSpec> {
    let fields = arg.fields(&FIELDS)?;
    let (mut kind, joints) =
        if fields.get("look").is_some() { look(&fields, rig)? } else { reach(&fields, rig, timebase)? };
    let mut limits: Vec<_> = joints.iter().map(|&joint| rig.skeleton.joints()[joint].limit).collect();
    for (name, limit) in fields.entries("limits")? {
        let joint = limit.blame(rig.joint(name))?;
        let link = joints
            .iter()
            .position(|&link| link == joint)
            .ok_or_else(|| limit.error(format!("'{name}' is not in this chain")))?;
        limits[link] = Some(read_limit(&limit, &rig.skeleton, joint)?);
    }
    let target = match &mut kind {
        IkKind::Spline(spline) => spline.through.pop(),
        _ => target(&fields, timebase)?,
    };
    let held = fields.get("target").and_then(|target| target.named().ok()?.into_iter().find(|field| field.0 == "held"));
    let span = fields.span()?;
    timebase.reach(span.stop.unwrap_or(span.start + span.fade[0]));
    Ok(IkSpec {
        kind,
        joints,
        limits,
        target,
        is_target_held: held.map_or(Ok(false), |(_, held)| held.to())?,
        whole_body: fields.or("whole_body", false)?,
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

/// Nothing for an end that is frozen.
fn target(fields: &Fields, timebase: &Timebase) -> Result<Option<PointSpec>> {
    fields.forbid(&SPLINE_FIELDS, "is for solver = \"spline\"")?;
    if fields.or("freeze", false)? {
        let why = "cannot go with freeze, which keeps the end as it is at the start";
        return fields.forbid(&["target", "offset", "rotation", "whole_body"], why).map(|()| None);
    }
    let mut point = fields.need("target")?.point_with(timebase, &["held"])?;
    if point.of.is_none() {
        fields.forbid(&["offset"], "is for a target that is a name")?;
    }
    point.offset = fields.curve("offset", timebase)?.unwrap_or(point.offset);
    Ok(Some(point))
}

fn spline(fields: &Fields, timebase: &Timebase) -> Result<IkKind> {
    let others = [&["target", "offset", "pole", "freeze", "limits", "whole_body"], &TWO_BONE_FIELDS[..]].concat();
    fields.forbid(&others, "cannot go with a spline, which lies along the points in through")?;
    let points = fields.need("through")?;
    let through: Vec<PointSpec> =
        points.one_or_more()?.iter().map(|point| point.point(timebase)).collect::<Result<_>>()?;
    let along = fields.curve("along", timebase)?;
    if through.len() < 1 + usize::from(along.is_some()) {
        return Err(points.error("a spline needs a point to go through, or two if it has along"));
    }
    Ok(IkKind::Spline(Box::new(SplineSpec { through, along, twist: fields.curve_or("twist", timebase, 0.0)? })))
}

/// The humanoid's limb that reaches with the whole body. It is named by `limb`, or by its end in `to`.
fn reaching_limb<'a>(fields: &Fields, rig: &'a Rig, end: JointId) -> Result<&'a Limb> {
    let field = fields.need("whole_body")?;
    let roles = rig.roles.as_ref();
    let roles =
        roles.ok_or_else(|| field.error(format!("whole_body needs a humanoid, and {}", rig.why_not_humanoid())))?;
    let is_own = roles.arms.iter().chain(&roles.legs).any(|limb| limb.end == end);
    let limb = rig.limbs.iter().find(|limb| is_own && limb.end == end);
    limb.ok_or_else(|| field.error("whole_body is for an arm or a leg, as in limb = \"arm_R\""))
}

fn joint(arg: &Arg, rig: &Rig) -> Result<JointId> {
    arg.blame(rig.joint(arg.text()?))
}

fn look(fields: &Fields, rig: &Rig) -> Result<(IkKind, Vec<JointId>)> {
    fields.forbid(
        &[&["limb", "to", "pole", "freeze", "rotation", "solver", "limits", "whole_body"], &TWO_BONE_FIELDS[..]]
            .concat(),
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

fn reach(fields: &Fields, rig: &Rig, timebase: &Timebase) -> Result<(IkKind, Vec<JointId>)> {
    fields.forbid(&["forward", "cone"], "is for look")?;
    let (mut top, middle, end) = match fields.get("limb") {
        Some(name) => {
            fields.forbid(&["from", "to"], "cannot go with limb, which stands for both")?;
            let limb = &rig.limbs[name.blame(rig.limb(name.text()?))?];
            (limb.upper, Some(limb.lower), limb.end)
        }
        None => (joint(fields.need("from")?, rig)?, None, joint(fields.need("to")?, rig)?),
    };
    if fields.or("whole_body", false)? {
        fields.forbid(&["solver"], "cannot go with whole_body")?;
        top = reaching_limb(fields, rig, end)?.upper;
    }
    let joints = fields.table.blame(rig.skeleton.path(top, end))?;
    let declared = rig.limbs.iter().find(|limb| (limb.upper, limb.end) == (top, end)).map(|limb| limb.lower);
    let middle = middle.or(declared).or((joints.len() == 3).then(|| joints[1]));
    let solver = fields.with("solver", |solver| solver.choice("solver", &SOLVERS))?;
    let kind = match (solver, middle) {
        _ if top == end => {
            return Err(fields.table.error("from and to are the same joint; a chain needs at least one bone"));
        }
        (Some(Solver::Spline), _) => spline(fields, timebase)?,
        (None | Some(Solver::TwoBone), Some(middle)) => {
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
        (Some(Solver::TwoBone), None) => {
            return Err(fields
                .table
                .error(format!("this chain has {} bones; use solver = \"ccd\" or \"jacobian\"", joints.len() - 1)));
        }
        (solver, _) => {
            fields.forbid(&TWO_BONE_FIELDS, "is for two bones; a longer chain takes a pole and limits")?;
            IkKind::Chain(if let Some(Solver::Chain(solver)) = solver { solver } else { ChainSolver::Jacobian })
        }
    };
    Ok((kind, joints))
}

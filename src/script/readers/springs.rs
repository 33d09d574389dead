//! `springs` on a figure's bones.

use super::spring_tuning::{TUNING, read_tuning};
use crate::base::{Result, names};
use crate::figure::SpringSpec;
use crate::rig::{JointId, Rig};
use crate::script::value::{Arg, Data};
use crate::sim::SpringBone;

const SHORTEST_BONE_STEP: f32 = 5e-6;

/// A list of joints' names, each alone or as `{ "name", frequency = ... }`; `false` for none.
pub fn read_springs(arg: &Arg, rig: &Rig) -> Result<Vec<SpringSpec>> {
    let mut specs = Vec::new();
    if matches!(arg.data, Data::Bool(false)) {
        return Ok(specs);
    }
    let nothing = Data::Table(Default::default());
    for item in arg.list()? {
        let valid = [&["gravity", "drag", "limit", "radius"], &TUNING[..]].concat();
        let (pattern, fields) = match item.data {
            Data::Text(_) => (item.text()?, item.standing_for(&nothing).fields(&valid)?),
            _ => item
                .tuple("a joint, or { \"joint\", frequency = ... }", &valid)
                .and_then(|([name], fields)| Ok((name.text()?, fields)))?,
        };
        let bone = SpringBone {
            parent: None,
            spring: read_tuning(&fields)?,
            gravity: fields.number("gravity", [-10.0, 10.0], 0.0)?,
            drag: fields.number("drag", [0.0, 1000.0], 1.0)?,
            limit: fields.number("limit", [0.0, 180.0], 60.0)?.to_radians(),
            radius: fields.with("radius", Arg::positive)?,
        };
        if bone.spring.stable_step() < SHORTEST_BONE_STEP {
            let bound = bone.spring.stable_step();
            return Err(item.error(format!("this spring is stable only in steps under {bound:.1e} s, and the shortest is {SHORTEST_BONE_STEP:.0e} s; soften it")));
        }
        let all: Vec<(&str, JointId)> = rig.joint_names().collect();
        let found = item.blame(names::matching("joint", pattern, all.iter().map(|joint| joint.0)))?;
        specs.extend(found.into_iter().map(|index| SpringSpec { joint: all[index].1, bone: bone.clone() }));
    }
    Ok(specs)
}

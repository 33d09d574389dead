//! VRM's human bones as roles.

use super::schema::Humanoid;
use super::{joint, with_bones};
use crate::base::Result;
use crate::figure::ModelData;
use crate::import::model::gltf::document::Document;
use crate::rig::{JointId, SIDES};

/// Each role with the bones that may have it, the best first.
const TRUNK: [(&str, &[&str]); 5] = [
    ("pelvis", &["hips"]),
    ("spine", &["spine"]),
    ("chest", &["upperChest", "chest"]),
    ("neck", &["neck"]),
    ("head", &["head"]),
];
const LIMBS: [(&str, &str); 7] = [
    ("shoulder", "UpperArm"),
    ("elbow", "LowerArm"),
    ("wrist", "Hand"),
    ("hip", "UpperLeg"),
    ("knee", "LowerLeg"),
    ("ankle", "Foot"),
    ("toe", "Toes"),
];
const FINGERS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
pub const VRM_SIDES: [&str; 2] = ["left", "right"];

pub fn declare(document: &Document, humanoid: &Humanoid, model: &mut ModelData) -> Result<()> {
    let mut bones: Vec<(&str, JointId)> = Vec::new();
    for (name, bone) in &humanoid.human_bones {
        bones.push((name, joint(document, bone.node).map_err(|error| error.within(name))?));
    }
    let find = |name: &str| bones.iter().find(|bone| bone.0 == name).map(|bone| bone.1);
    let declared = &mut model.declared;
    for (role, names) in TRUNK {
        declared.roles.extend(names.iter().find_map(|name| find(name)).map(|joint| (role.to_owned(), joint)));
    }
    for (prefix, suffix) in VRM_SIDES.into_iter().zip(SIDES) {
        for (role, name) in LIMBS {
            declared.roles.extend(find(&format!("{prefix}{name}")).map(|joint| (format!("{role}{suffix}"), joint)));
        }
        let own = bones.iter().filter_map(|&(name, joint)| Some((name.strip_prefix(prefix)?, joint)));
        let fingers = own.filter(|(name, _)| FINGERS.iter().any(|finger| name.starts_with(finger)));
        declared.fingers.extend(fingers.map(|(name, joint)| (format!("{name}{suffix}"), joint)));
    }
    model.skeleton = with_bones(&model.skeleton, bones.iter().map(|bone| bone.1))?;
    Ok(())
}

//! Writes the script in which a picture's or a mesh's joints are corrected.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::source::text::quoted;
use crate::formats::Cutout;

/// Paths are from the script's own folder.
pub struct RigScript<'a> {
    pub file: PathBuf,
    pub cutout: Cutout,
    /// Those of a picture have two coordinates, and those of a mesh three.
    pub joints: &'a [(&'a str, Vec<f64>)],
    pub unsure: &'a [&'a str],
}

const HEADING: &str = "\
-- Correct one by changing its numbers. One whose line is deleted is found again, from those that are left.
-- Those that are marked as a guess are taken as they stand, so check them first.


local emotes = require \"limber.emotes\"

local hero = rig {
";

const SHOTS: &str = "\
}

shot { name = \"dance\", actor { figure = hero, play = emotes.dance } }
shot { name = \"wave\", actor { figure = hero, play = emotes.wave } }
shot { name = \"joints\", overlays = { \"bones\" }, actor { figure = hero } }
";

pub fn rig_script_text(script: &RigScript) -> String {
    let name = |path: &Path| quoted(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
    let is_mesh = script.joints.iter().any(|joint| joint.1.len() == 3);
    let units = if is_mesh { "the model's own units and axes" } else { "pixels from the picture's top left" };
    let mut text =
        format!("-- Joints are in {units}, and _L is the figure's own left.\n{HEADING}  {},\n", name(&script.file));
    match &script.cutout {
        Cutout::IfOpaque => {}
        Cutout::Never => text.push_str("  cutout = false,\n"),
        Cutout::Always => text.push_str("  cutout = true,\n"),
        Cutout::Mask(mask) => _ = writeln!(text, "  cutout = {},", name(mask)),
    }
    if !script.joints.is_empty() {
        text.push_str("  joints = {\n");
        for (role, point) in script.joints {
            let coordinates: Vec<String> = point.iter().map(f64::to_string).collect();
            let remark = if script.unsure.contains(role) { " -- a guess" } else { "" };
            _ = writeln!(text, "    {role} = {{ {} }},{remark}", coordinates.join(", "));
        }
        text.push_str("  },\n");
    }
    text + SHOTS
}

//! Writes the script in which a picture's joints are corrected.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::lua_text::quoted;
use crate::formats::Cutout;

/// Paths are from the script's own folder.
pub struct RigScript<'a> {
    pub file: PathBuf,
    pub cutout: Cutout,
    pub joints: Vec<(&'a str, [f64; 2])>,
    pub unsure: &'a [&'a str],
}

const HEADING: &str = "\
-- Joints are in pixels from the picture's top left, and _L is the figure's own left.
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
    let mut text = format!("{HEADING}  {},\n", name(&script.file));
    match &script.cutout {
        Cutout::IfOpaque => {}
        Cutout::Never => text.push_str("  cutout = false,\n"),
        Cutout::Always => text.push_str("  cutout = true,\n"),
        Cutout::Mask(mask) => _ = writeln!(text, "  cutout = {},", name(mask)),
    }
    if !script.joints.is_empty() {
        text.push_str("  joints = {\n");
        for (role, [x, y]) in &script.joints {
            let remark = if script.unsure.contains(role) { " -- a guess" } else { "" };
            _ = writeln!(text, "    {role} = {{ {x}, {y} }},{remark}");
        }
        text.push_str("  },\n");
    }
    text + SHOTS
}

//! `limber rig`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use glam::Vec2;
use serde_json::{Map, Value, json};

use super::options::{CutoutArgs, number};
use super::paths::{Claims, relative_to};
use crate::base::{Color, Error, Notes, Reference, Result, bail};
use crate::export::{write_new, write_picture};
use crate::figure::{Figure, GivenJoint, PICTURE_ROLES, PuppetSpec};
use crate::formats::{Cutout, Reader, Writer, read_art_cut_out, reader_for, writer_for};
use crate::import::Files;
use crate::overlay::found_joint_strokes;
use crate::project::{Settings, canvas_shot, rig_art};
use crate::render::render;
use crate::script::{RigScript, rig_script_text};

/// The longer side of the picture of the joints, and its background, on which both dark and light figures show.
const SIDE: usize = 768;
const BACKGROUND: Color = Color::hex(0xb9c0cc);

#[derive(Args)]
pub struct RigCommand {
    /// A picture or a layered file
    file: PathBuf,
    /// A .lua script with every joint spelled out, to correct; or a .png of the joints over the figure
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Print the joints as JSON
    #[arg(long)]
    json: bool,
    /// A joint that is kept, and steers the rest, in pixels from the top left; repeats
    #[arg(long = "joint", value_name = "ROLE=X,Y", value_parser = given_joint)]
    joints: Vec<GivenJoint>,
    #[command(flatten)]
    cutout: CutoutArgs,
}

fn given_joint(text: &str) -> Result<GivenJoint> {
    let parts = text.split_once('=').and_then(|(role, point)| Some((role, point.split_once(',')?)));
    let (role, (x, y)) = parts.ok_or_else(|| Error::new("expected a role and a point, as in wrist_L=310,108"))?;
    let pivot = Vec2::new(number(x, -1e6, 1e6)? as f32, number(y, -1e6, 1e6)? as f32);
    Ok(GivenJoint { role: Reference::to(role), pivot })
}

/// Each role with its point on the canvas, to a hundredth of a pixel. A picture with no limbs has none.
fn joints_of(figure: &Figure) -> Vec<(&'static str, [f64; 2])> {
    let (Some(drawing), Some(roles)) = (&figure.drawing, &figure.rig.roles) else { return Vec::new() };
    let skeleton = &figure.rig.skeleton;
    let point = |role: &'static str| {
        let point = drawing.canvas.point_of(skeleton.position(skeleton.rest(), roles.find(role)?));
        Some((role, point.to_array().map(|coordinate| (f64::from(coordinate) * 100.0).round() / 100.0 + 0.0)))
    };
    PICTURE_ROLES.into_iter().filter_map(point).collect()
}

fn unsure_roles(figure: &Figure) -> &[&'static str] {
    figure.drawing.as_ref().and_then(|drawing| drawing.picture.as_ref()).map_or(&[], |picture| &picture.unsure)
}

impl RigCommand {
    pub fn run(&self) -> Result<()> {
        let files = Files::default();
        let figure = self.rig(&files);
        files.notes.show();
        let figure = Arc::new(figure?);
        let joints = joints_of(&figure);
        if joints.is_empty() {
            let note = "no limbs were found, so it acts with its whole body; if it has some, give one with --joint";
            Notes::from_iter([note]).show();
        }
        if let Some(path) = &self.output {
            let mut claims = Claims::default();
            claims.protect(&files.paths());
            claims.claim(path)?;
            match (reader_for(path), writer_for(path)) {
                (Some(Reader::Script), _) => self.write_script(path, &figure)?,
                (_, Some(Writer::Still)) => draw_joints(path, &figure)?,
                _ => bail!("cannot tell the format of {}: end it with .lua or .png", path.display()),
            }
        }
        if self.json {
            let joints: Map<String, Value> =
                joints.iter().map(|(role, point)| ((*role).into(), json!(point))).collect();
            super::print(json!({ "joints": joints, "unsure": unsure_roles(&figure) }))
        } else if let Some(path) = &self.output {
            super::print(path.display())
        } else {
            joints.iter().try_for_each(|(role, [x, y])| super::print(format_args!("{role}: {x}, {y}")))
        }
    }

    fn rig(&self, files: &Files) -> Result<Figure> {
        let artwork = read_art_cut_out(&self.file, &self.cutout.chosen().unwrap_or(Cutout::IfOpaque), files)?;
        let spec = PuppetSpec { given: self.joints.clone(), ..PuppetSpec::plain(1.0, None) };
        let figure = rig_art(&artwork, &spec, &files.notes, |puppet| puppet.finish());
        figure.map_err(|error| error.within(self.file.display().to_string()))
    }

    /// A script that is there may hold corrections, and so is never replaced.
    fn write_script(&self, path: &Path, figure: &Figure) -> Result<()> {
        let cutout = match self.cutout.chosen() {
            Some(Cutout::Mask(mask)) => Cutout::Mask(relative_to(&mask, path)),
            other => other.unwrap_or(Cutout::IfOpaque),
        };
        let file = relative_to(&self.file, path);
        let script = RigScript { file, cutout, joints: joints_of(figure), unsure: unsure_roles(figure) };
        if !write_new(path, rig_script_text(&script).as_bytes())? {
            bail!("{} is there already, and is left as it is; remove it, or choose another name", path.display());
        }
        Ok(())
    }
}

fn draw_joints(path: &Path, figure: &Arc<Figure>) -> Result<()> {
    let pixels = figure.drawing.as_ref().map_or([1; 2], |drawing| drawing.canvas.pixels);
    let size = pixels.map(|side| (side * SIDE / pixels[0].max(pixels[1])).max(1));
    let settings = Settings { size: Some(size), background: Some(BACKGROUND), ..Settings::default() };
    let shot = canvas_shot(figure.clone(), settings)?;
    let state = shot.state(0.0);
    let camera = shot.camera(&state, 0.0)?;
    let frame = shot.frame(camera, state, 0.0, |_| found_joint_strokes(&figure.rig, unsure_roles(figure)))?;
    write_picture(path, &render(&frame, size)).map(drop)
}

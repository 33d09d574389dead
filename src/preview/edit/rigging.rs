//! Correcting the joints that `rig` found in a picture or a mesh.

use std::path::Path;
use std::sync::Arc;

use glam::{Mat3, Vec3};

use super::ik_points::set_point;
use super::subject::Subject;
use crate::base::{Bounds, Origin, Result, bail};
use crate::figure::{Figure, ModelOptions};
use crate::formats::{Cutout, Reader, read_art_cut_out, read_model, reader_for};
use crate::frame::{Camera, Frame, Lens};
use crate::import::{Files, stem};
use crate::overlay::found_joint_strokes;
use crate::project::{Rigged, Settings, Written};
use crate::rig::FOUND_ROLES;
use crate::scene::{ActorSpec, Shot, ShotSpec};
use crate::script::source::Patch;
use crate::script::source::text::{number, quoted, table};
use crate::script::{Draft, RigScript, rig_script_text};

/// The script in which a still picture or a mesh with no bones is rigged, unless something else was asked of the file.
/// Its text is that of the file, if an earlier one was kept.
pub fn rig_draft(file: &Path, settings: &Settings) -> Option<Draft> {
    let is_chosen = [&settings.emotes, &settings.memes, &settings.clips, &settings.shots, &settings.hide]
        .iter()
        .any(|list| !list.is_empty());
    let reader = reader_for(file).filter(|reader| matches!(reader, Reader::Art(_) | Reader::Model(_)));
    let reader = reader.filter(|_| !is_chosen && !settings.rest && settings.view.is_none() && !settings.cuts_out())?;
    let files = Files::default();
    let name = file.file_name()?.to_str()?;
    let numbered = (1..).map(|number| if number == 1 { String::new() } else { format!("_{number}") });
    for path in numbered.map(|number| file.with_file_name(format!("{}{number}.lua", stem(file)))).take(100) {
        match files.read(&path, |script| script.text()) {
            Ok(text) if text.contains(&format!("rig {{\n  {},", quoted(name))) => {
                return Some(Draft { path, kept: text.as_str().into(), text: text.into() });
            }
            _ if path.exists() => continue,
            _ => {}
        }
        let cutout = settings.cutout.clone().unwrap_or(Cutout::IfOpaque);
        let rigged = if let Reader::Model(_) = reader {
            let model = read_model(file, &ModelOptions::default(), &files).ok();
            let bare = model.filter(|model| !model.rig.skeleton.has_bones() && model.clips.is_empty())?;
            Rigged::of_model(&bare, Vec::new(), &files.notes)
        } else {
            read_art_cut_out(file, &Cutout::Never, &files).ok().filter(|artwork| artwork.frame_seconds.is_empty())?;
            Rigged::of_picture(file, &cutout, Vec::new(), &files)
        };
        let Rigged { joints, unsure, .. } = rigged.ok()?;
        let text = rig_script_text(&RigScript { file: name.into(), cutout, joints: &joints, unsure: &unsure });
        return Some(Draft { path, kept: "".into(), text: text.into() });
    }
    None
}

fn rig_call(actor: &Written) -> Option<&Written> {
    actor.field("figure").filter(|figure| figure.call().is_some_and(|call| call.constructor == "rig"))
}

/// A figure as it was drawn or modelled, with its joints.
pub struct RigView {
    shot: Shot,
    bounds: Bounds,
    pub joints: Vec<(&'static str, Vec3)>,
    pub is_flat: bool,
}

impl RigView {
    pub fn is_offered(actor: &Written) -> bool {
        rig_call(actor).is_some()
    }

    pub fn new(actor: &ActorSpec) -> Result<Self> {
        let figure: &Arc<Figure> = &actor.figure;
        let plain = ActorSpec::new(actor.name.clone(), figure.clone(), Origin::default());
        let resting =
            ActorSpec { springs: Vec::new(), wear: Vec::new(), appearances: actor.appearances.clone(), ..plain };
        let shot = Shot::new(ShotSpec::of("joints".to_owned(), resting))?;
        let posed = shot.state(0.0);
        let bounds = Bounds::around(
            shot.actors().iter().zip(&posed.actors).flat_map(|(own, posed)| own.hull_points(posed, 0.0)),
        );
        let joints = FOUND_ROLES.into_iter().filter_map(|role| Some((role, figure.rig.rest_position(role)?))).collect();
        Ok(Self { shot, bounds, joints, is_flat: figure.is_flat() })
    }

    /// One that shows all of it in a picture of some width to height, from its front or its left side.
    pub fn camera(&self, aspect: f32, from_side: bool) -> Camera {
        let rotation = Camera::orbit(if from_side { 90.0 } else { 0.0 }, 0.0);
        let size = (rotation.conjugate() * self.bounds.size()).abs();
        let eye = self.bounds.center() + rotation * Vec3::Z * 2.0 * size.length();
        Camera {
            eye,
            rotation,
            lens: Lens::Orthographic(0.56 * size.y.max(size.x / aspect)),
            near: 1e-3 * size.length(),
            focus: 2.0 * size.length(),
        }
    }

    pub fn frame(&self, camera: Camera) -> Result<Frame> {
        let strokes =
            |_: &_| self.shot.actors().iter().flat_map(|actor| found_joint_strokes(actor.rig(), &[])).collect();
        self.shot.frame(camera, self.shot.state(0.0), 0.0, strokes)
    }
}

/// Axes along a body and across its shoulders, as long as it is from its pelvis to its head.
fn body_axes(point: impl Fn(&str) -> Option<Vec3>) -> Option<Mat3> {
    let up = point("head")? - point("pelvis")?;
    let across = (point("shoulder_L")? - point("shoulder_R")?).reject_from(up).try_normalize()?;
    Some(Mat3::from_cols(across * up.length(), up, across.cross(up)))
}

pub fn move_joint(patch: &mut Patch, subject: &Subject, role: &str, offset: Vec3) -> Result<()> {
    let figure = &subject.actor().spec.figure;
    let (Some(call), Some(position)) = (rig_call(&subject.sheet.actor), figure.rig.rest_position(role)) else {
        bail!("this figure is not made by rig");
    };
    let written = |role: &str| {
        let coordinates = call.field("joints")?.field(role)?.items().iter().map(|own| Some(own.number()? as f32));
        Some(Vec3::from_array(coordinates.collect::<Option<Vec<f32>>>()?.try_into().ok()?))
    };
    let coordinates = if let Some(drawing) = &figure.drawing {
        drawing.canvas.point_of(position + offset).to_array().map(|pixels| number(pixels.into(), 1)).to_vec()
    } else {
        let axes = body_axes(written).zip(body_axes(|role| figure.rig.rest_position(role)));
        let Some(((model, own), from)) = axes.zip(written(role)) else {
            bail!(
                "the joints of a mesh are dragged in the script that `limber rig` writes, which spells out all of them"
            );
        };
        let decimals = 3 - libm::log10f(model.y_axis.length()).floor() as i32;
        let offset = model * own.inverse() * offset;
        let moved = |axis: usize| {
            let is_moved = offset[axis].abs() > 0.02 * offset.length();
            if is_moved { number((from + offset)[axis].into(), decimals.max(0)) } else { from[axis].to_string() }
        };
        [0, 1, 2].map(moved).to_vec()
    };
    match call.field("joints") {
        Some(joints) => set_point(patch, joints, role.into(), &coordinates),
        None => patch.set(call, &["joints".into(), role.into()], table(coordinates)),
    }
}

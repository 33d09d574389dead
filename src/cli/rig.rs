//! `limber rig`.

use std::path::{Path, PathBuf};

use clap::Args;
use glam::{Vec2, Vec3};
use serde_json::{Map, Value, json};

use super::options::{CutoutArgs, number};
use super::paths::{Claims, relative_to};
use crate::base::{Color, Error, Image, Notes, Origin, Reference, Result, bail, limits};
use crate::export::{write_new, write_picture};
use crate::figure::{GivenJoint, GivenPoint, ModelOptions};
use crate::formats::{Cutout, Reader, Writer, read_model, reader_for, writer_for};
use crate::import::Files;
use crate::overlay::found_joint_strokes;
use crate::project::{Rigged, Settings, ViewChoice, canvas_shot};
use crate::render::render;
use crate::scene::{ActorSpec, Shot, ShotSpec};
use crate::script::{RigScript, rig_script_text};

/// The longer side of the picture of the joints, and its background, on which both dark and light figures show.
const SIDE: usize = 768;
const BACKGROUND: Color = Color::hex(0xb9c0cc);
/// The degrees of yaw, and the pixels of width, of the views of a mesh: its front, and its left side.
const MESH_VIEWS: [(f32, usize); 2] = [(0.0, SIDE), (90.0, SIDE * 3 / 4)];

#[derive(Args)]
pub struct RigCommand {
    /// A picture, a layered file, or a model with no bones
    file: PathBuf,
    /// A .lua script with every joint spelled out, to correct; or a .png of the joints over the figure
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Print the joints as JSON
    #[arg(long)]
    json: bool,
    /// A joint that is kept, and steers the rest, in pixels from the top left or in a model's units; repeats
    #[arg(long = "joint", value_name = "ROLE=X,Y[,Z]", value_parser = typed_joint)]
    joints: Vec<TypedJoint>,
    #[command(flatten)]
    cutout: CutoutArgs,
}

#[derive(Clone)]
struct TypedJoint {
    role: Reference,
    coordinates: Vec<f32>,
}

fn typed_joint(text: &str) -> Result<TypedJoint> {
    let parts = text.split_once('=').filter(|(_, point)| (2..=3).contains(&point.split(',').count()));
    let (role, point) = parts.ok_or_else(|| Error::new("expected a role and a point, as in wrist_L=310,108"))?;
    let coordinate = |text: &str| Ok(number(text, -limits::NUMBER, limits::NUMBER)? as f32);
    Ok(TypedJoint { role: Reference::to(role), coordinates: point.split(',').map(coordinate).collect::<Result<_>>()? })
}

impl TypedJoint {
    /// `form` says what is expected.
    fn point<const N: usize>(&self, form: &str) -> Result<[f32; N]> {
        self.coordinates[..].try_into().map_err(|_| Error::new(format!("--joint {}: {form}", self.role.name)))
    }
}

struct JointPicture<'a>(&'a Rigged);

impl JointPicture<'_> {
    fn draw(&self) -> Result<Image> {
        let settings = |size| Settings { size: Some(size), background: Some(BACKGROUND), ..Settings::default() };
        if let Some(drawing) = &self.0.figure.drawing {
            let pixels = drawing.canvas.pixels;
            let size = pixels.map(|side| (side * SIDE / pixels[0].max(pixels[1])).max(1));
            return self.draw_over(&canvas_shot(self.0.figure.clone(), settings(size))?, size);
        }
        let view = |(yaw, width): (f32, usize)| {
            let actor = ActorSpec::new("mesh".to_owned(), self.0.figure.clone(), Origin::default());
            let mut spec = ShotSpec::of("joints".to_owned(), actor);
            spec.scene.camera.orthographic = Some(true);
            let settings = Settings { view: Some(ViewChoice::From([yaw, 0.0])), ..settings([width, SIDE]) };
            let shot = Shot::new(settings.apply(vec![spec])?.remove(0))?;
            self.draw_over(&shot, [width, SIDE])
        };
        let views: Vec<Image> = MESH_VIEWS.into_iter().map(view).collect::<Result<_>>()?;
        let row = |row: usize| views.iter().flat_map(move |view| &view.pixels[row * view.width..][..view.width]);
        let width = views.iter().map(Image::width).sum();
        Ok(Image { width, height: SIDE, pixels: (0..SIDE).flat_map(row).copied().collect() })
    }

    fn draw_over(&self, shot: &Shot, size: [usize; 2]) -> Result<Image> {
        let state = shot.state(0.0);
        let camera = shot.camera(&state, 0.0)?;
        let frame = shot.frame(camera, state, 0.0, |_| found_joint_strokes(&self.0.figure.rig, &self.0.unsure))?;
        Ok(render(&frame, size))
    }
}

impl RigCommand {
    pub fn run(&self) -> Result<()> {
        let files = Files::default();
        let is_model = matches!(reader_for(&self.file), Some(Reader::Model(_)));
        let rigged = if is_model { self.rig_model(&files) } else { self.rig_picture(&files) };
        files.notes.show();
        let rigged = rigged?;
        if rigged.joints.is_empty() {
            let note = "no limbs were found, so it acts with its whole body; if it has some, give one with --joint";
            Notes::from_iter([note]).show();
        }
        if let Some(path) = &self.output {
            let mut claims = Claims::default();
            claims.protect(&files.paths());
            claims.claim(path)?;
            match (reader_for(path), writer_for(path)) {
                (Some(Reader::Script), _) => self.write_script(path, &rigged)?,
                (_, Some(Writer::Still)) => drop(write_picture(path, &JointPicture(&rigged).draw()?)?),
                _ => bail!("cannot tell the format of {}: end it with .lua or .png", path.display()),
            }
        }
        if self.json {
            let joints: Map<String, Value> =
                rigged.joints.iter().map(|(role, point)| ((*role).into(), json!(point))).collect();
            super::print(json!({ "joints": joints, "unsure": rigged.unsure }))
        } else if let Some(path) = &self.output {
            super::print(path.display())
        } else {
            rigged.joints.iter().try_for_each(|(role, point)| {
                let coordinates: Vec<String> = point.iter().map(f64::to_string).collect();
                super::print(format_args!("{role}: {}", coordinates.join(", ")))
            })
        }
    }

    fn rig_picture(&self, files: &Files) -> Result<Rigged> {
        let given = |joint: &TypedJoint| {
            let pivot = Vec2::from(joint.point("a point of a picture is X,Y")?);
            Ok(GivenJoint { role: joint.role.clone(), pivot })
        };
        let given = self.joints.iter().map(given).collect::<Result<_>>()?;
        Rigged::of_picture(&self.file, &self.cutout.chosen().unwrap_or(Cutout::IfOpaque), given, files)
    }

    fn rig_model(&self, files: &Files) -> Result<Rigged> {
        if matches!(self.cutout.chosen(), Some(Cutout::Always | Cutout::Mask(_))) {
            bail!("--cutout and --mask are for pictures");
        }
        let given = |joint: &TypedJoint| {
            let point = Vec3::from(joint.point("a point of a model is X,Y,Z")?);
            Ok(GivenPoint { role: joint.role.clone(), point })
        };
        let given = self.joints.iter().map(given).collect::<Result<_>>()?;
        let model = read_model(&self.file, &ModelOptions::default(), files)?;
        Rigged::of_model(&model, given, &files.notes).map_err(|error| error.within(self.file.display().to_string()))
    }

    /// A script that is there may hold corrections, and so is never replaced.
    fn write_script(&self, path: &Path, rigged: &Rigged) -> Result<()> {
        let cutout = match self.cutout.chosen().filter(|_| rigged.figure.is_flat()) {
            Some(Cutout::Mask(mask)) => Cutout::Mask(relative_to(&mask, path)),
            other => other.unwrap_or(Cutout::IfOpaque),
        };
        let file = relative_to(&self.file, path);
        let script = RigScript { file, cutout, joints: &rigged.joints, unsure: &rigged.unsure };
        if !write_new(path, rig_script_text(&script).as_bytes())? {
            bail!("{} is there already, and is left as it is; remove it, or choose another name", path.display());
        }
        Ok(())
    }
}

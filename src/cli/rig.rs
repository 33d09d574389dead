//! `limber rig`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use glam::{Vec2, Vec3};
use serde_json::{Map, Value, json};

use super::options::{CutoutArgs, number};
use super::paths::{Claims, relative_to};
use crate::base::{Color, Error, Image, Notes, Origin, Reference, Result, bail, limits};
use crate::export::{write_new, write_picture};
use crate::figure::{
    Figure, FoundJoint, GivenJoint, GivenPoint, MeshRigSpec, ModelOptions, PuppetSpec, RiggedMesh, rig_mesh,
};
use crate::formats::{Cutout, Reader, Writer, read_art_cut_out, read_model, reader_for, writer_for};
use crate::import::Files;
use crate::overlay::found_joint_strokes;
use crate::project::{Settings, ViewChoice, canvas_shot, rig_art};
use crate::render::render;
use crate::rig::FOUND_ROLES;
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

struct Rigged {
    figure: Arc<Figure>,
    /// Each role with its point, as it would be given. A picture with no limbs has none.
    joints: Vec<(&'static str, Vec<f64>)>,
    unsure: Vec<&'static str>,
}

fn rounded(coordinates: &[f32], decimals: i32) -> Vec<f64> {
    let steps = libm::pow(10.0, decimals.max(0).into());
    coordinates.iter().map(|&coordinate| (f64::from(coordinate) * steps).round() / steps + 0.0).collect()
}

impl Rigged {
    /// Points are on the canvas, to a hundredth of a pixel.
    fn of_picture(figure: Figure) -> Self {
        let skeleton = &figure.rig.skeleton;
        let point = |role: &'static str| {
            let position = skeleton.position(skeleton.rest(), figure.rig.roles.as_ref()?.find(role)?);
            Some((role, rounded(&figure.drawing.as_ref()?.canvas.point_of(position).to_array(), 2)))
        };
        let joints = FOUND_ROLES.into_iter().filter_map(point).collect();
        let picture = figure.drawing.as_ref().and_then(|drawing| drawing.picture.as_ref());
        let unsure = picture.map(|picture| picture.unsure.clone()).unwrap_or_default();
        Self { figure: Arc::new(figure), joints, unsure }
    }

    /// Points have as many decimals as give the mesh's height five digits.
    fn of_mesh(mesh: &RiggedMesh) -> Result<Self> {
        let decimals = 4 - libm::log10f(mesh.height).floor() as i32;
        let point = |joint: &FoundJoint| (joint.role, rounded(&joint.point.to_array(), decimals));
        Ok(Self {
            figure: Arc::new(mesh.builder().finish()?),
            joints: mesh.joints.iter().map(point).collect(),
            unsure: mesh.joints.iter().filter(|joint| joint.is_guess).map(|joint| joint.role).collect(),
        })
    }

    fn draw(&self) -> Result<Image> {
        let settings = |size| Settings { size: Some(size), background: Some(BACKGROUND), ..Settings::default() };
        if let Some(drawing) = &self.figure.drawing {
            let pixels = drawing.canvas.pixels;
            let size = pixels.map(|side| (side * SIDE / pixels[0].max(pixels[1])).max(1));
            return self.draw_over(&canvas_shot(self.figure.clone(), settings(size))?, size);
        }
        let view = |(yaw, width): (f32, usize)| {
            let actor = ActorSpec::new("mesh".to_owned(), self.figure.clone(), Origin::default());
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
        let frame = shot.frame(camera, state, 0.0, |_| found_joint_strokes(&self.figure.rig, &self.unsure))?;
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
                (_, Some(Writer::Still)) => drop(write_picture(path, &rigged.draw()?)?),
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
        let artwork = read_art_cut_out(&self.file, &self.cutout.chosen().unwrap_or(Cutout::IfOpaque), files)?;
        let spec = PuppetSpec { given, ..PuppetSpec::plain(1.0, None) };
        let figure = rig_art(&artwork, &spec, &files.notes, |puppet| puppet.finish());
        figure.map(Rigged::of_picture).map_err(|error| error.within(self.file.display().to_string()))
    }

    fn rig_model(&self, files: &Files) -> Result<Rigged> {
        if matches!(self.cutout.chosen(), Some(Cutout::Always | Cutout::Mask(_))) {
            bail!("--cutout and --mask are for pictures");
        }
        let given = |joint: &TypedJoint| {
            let point = Vec3::from(joint.point("a point of a model is X,Y,Z")?);
            Ok(GivenPoint { role: joint.role.clone(), point })
        };
        let spec = MeshRigSpec { given: self.joints.iter().map(given).collect::<Result<_>>()?, height: None };
        let mesh = rig_mesh(&read_model(&self.file, &ModelOptions::default(), files)?, &spec, &files.notes);
        mesh.and_then(|mesh| Rigged::of_mesh(&mesh)).map_err(|error| error.within(self.file.display().to_string()))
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

//! A picture or a mesh with the joints that were found in it, as a script would give them.

use std::path::Path;
use std::sync::Arc;

use super::rigging::rig_art;
use crate::base::{Notes, Result};
use crate::figure::{Figure, FoundJoint, GivenJoint, GivenPoint, MeshRigSpec, PuppetSpec, rig_mesh};
use crate::formats::{Cutout, read_art_cut_out};
use crate::import::Files;
use crate::rig::FOUND_ROLES;

pub struct Rigged {
    pub figure: Arc<Figure>,
    /// Each role with its point. A picture with no limbs has none.
    pub joints: Vec<(&'static str, Vec<f64>)>,
    pub unsure: Vec<&'static str>,
}

fn rounded(coordinates: &[f32], decimals: i32) -> Vec<f64> {
    let steps = libm::pow(10.0, decimals.max(0).into());
    coordinates.iter().map(|&coordinate| (f64::from(coordinate) * steps).round() / steps + 0.0).collect()
}

impl Rigged {
    /// Points are on the canvas, to a hundredth of a pixel.
    pub fn of_picture(file: &Path, cutout: &Cutout, given: Vec<GivenJoint>, files: &Files) -> Result<Self> {
        let artwork = read_art_cut_out(file, cutout, files)?;
        let spec = PuppetSpec { given, ..PuppetSpec::plain(1.0, None) };
        let figure = rig_art(&artwork, &spec, &files.notes, |puppet| puppet.finish());
        let figure = figure.map_err(|error| error.within(file.display().to_string()))?;

        let point = |role: &'static str| {
            let position = figure.rig.rest_position(role)?;
            Some((role, rounded(&figure.drawing.as_ref()?.canvas.point_of(position).to_array(), 2)))
        };
        let joints = FOUND_ROLES.into_iter().filter_map(point).collect();
        let picture = figure.drawing.as_ref().and_then(|drawing| drawing.picture.as_ref());
        let unsure = picture.map(|picture| picture.unsure.clone()).unwrap_or_default();
        Ok(Self { figure: Arc::new(figure), joints, unsure })
    }

    /// Points have as many decimals as give the mesh's height five digits.
    pub fn of_model(model: &Figure, given: Vec<GivenPoint>, notes: &Notes) -> Result<Self> {
        let mesh = rig_mesh(model, &MeshRigSpec { given, height: None }, notes)?;
        let decimals = 4 - libm::log10f(mesh.height).floor() as i32;
        let point = |joint: &FoundJoint| (joint.role, rounded(&joint.point.to_array(), decimals));
        Ok(Self {
            figure: Arc::new(mesh.builder().finish()?),
            joints: mesh.joints.iter().map(point).collect(),
            unsure: mesh.joints.iter().filter(|joint| joint.is_guess).map(|joint| joint.role).collect(),
        })
    }
}

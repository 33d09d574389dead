//! A node that shows its mesh many times. The copies become one mesh.

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::document::Document;
use super::schema::{Instances, item};
use crate::base::{Result, bail, limits};
use crate::mesh::Mesh;

pub fn repeat(document: &Document, mesh: &Mesh, instances: &Instances) -> Result<Mesh> {
    let given = &instances.attributes;
    let accessors = [given.translation, given.rotation, given.scale].into_iter().flatten();
    let counts = accessors.map(|index| Ok(item(&document.root.accessors, index, "accessor")?.count));
    let counts: Vec<usize> = counts.collect::<Result<_>>()?;
    let count = counts.first().copied().unwrap_or(1);
    if counts.iter().any(|&other| other != count) {
        bail!("its attributes differ in their numbers of elements");
    }
    limits::check(count.saturating_mul(mesh.positions.len()), limits::VERTICES, "vertices")?;
    document.spend(count.saturating_mul(mesh.bytes()))?;
    let places = column(document, given.translation, [0.0; 3], count)?;
    let turns = column(document, given.rotation, Quat::IDENTITY.into(), count)?;
    let scales = column(document, given.scale, [1.0; 3], count)?;
    let matrix = |index: usize| {
        let turn = Quat::from_vec4(Vec4::from(turns[index]).normalize_or(Vec4::W));
        Affine3A::from_scale_rotation_translation(Vec3::from(scales[index]), turn, places[index].into())
    };
    let all = mesh.repeated((0..count).map(matrix));
    if all.positions.iter().any(|position| !position.is_finite()) {
        bail!("one of them is too far away for its vertices to be finite");
    }
    Ok(all)
}

fn column<const N: usize>(
    document: &Document,
    accessor: Option<usize>,
    absent: [f32; N],
    count: usize,
) -> Result<Vec<[f32; N]>> {
    accessor.map_or_else(|| Ok(vec![absent; count]), |accessor| document.floats(accessor))
}

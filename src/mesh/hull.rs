//! A few of a mesh's vertices that stand in for all of them when only its extent matters.

use std::sync::Arc;

use glam::{Vec3, Vec3A};

use super::{Binding, Mesh, Morph, Part};
use crate::rig::{Influence, SkinPoint};

/// One of each opposite pair among the 98 points on the surface of a 5 × 5 × 5 grid.
fn directions() -> impl Iterator<Item = Vec3A> {
    let point = |index: i32| Vec3A::new((index % 5 - 2) as f32, (index / 5 % 5 - 2) as f32, (index / 25 - 2) as f32);
    (0..62).map(point).filter(|point| point.abs().max_element() == 2.0)
}

impl Part {
    /// The part with no triangles, and only the vertices that stick out most around each joint.
    pub fn hull(&self) -> Self {
        self.hull_with(&self.mesh.morphs)
    }

    /// Those vertices with no blend shape.
    pub fn skin_points(&self) -> Vec<SkinPoint> {
        let hull = self.hull_with(&[]);
        let positions = hull.mesh.positions.iter();
        match &self.binding {
            &Binding::Rigid(joint) => {
                positions.map(|&point| SkinPoint(vec![Influence { joint, point, weight: 1.0 }])).collect()
            }
            Binding::Skin { joints, inverse_binds, .. } => {
                let influence = |position: Vec3, (slot, weight): (u32, f32)| Influence {
                    joint: joints[slot as usize],
                    point: inverse_binds[slot as usize].transform_point3(position),
                    weight,
                };
                let point = |(&position, weights): (&Vec3, &[(u32, f32)])| {
                    SkinPoint(weights.iter().map(|&weight| influence(position, weight)).collect())
                };
                positions.zip(hull.mesh.weights.iter()).map(point).collect()
            }
        }
    }

    fn hull_with(&self, morphs: &[Morph]) -> Self {
        let mesh = &self.mesh;
        let influences: Vec<&[(u32, f32)]> = mesh.weights.iter().collect();
        let joint_of = |vertex: &usize| influences.get(*vertex).map_or(0, |influences| influences[0].0);
        let mut order: Vec<usize> = (0..mesh.positions.len()).collect();
        order.sort_by_key(joint_of);

        let mut kept = Vec::new();
        let shapes = [&[][..]].into_iter().chain(morphs.iter().map(|morph| &morph.positions[..]));
        for (offsets, group) in shapes
            .flat_map(|offsets| order.chunk_by(|a, b| joint_of(a) == joint_of(b)).map(move |group| (offsets, group)))
        {
            let point = |&vertex: &usize| {
                Vec3A::from(mesh.positions[vertex] + offsets.get(vertex).copied().unwrap_or_default())
            };
            let points: Vec<Vec3A> = group.iter().map(point).collect();
            for direction in directions() {
                let (mut least, mut most) = ((f32::MAX, 0), (f32::MIN, 0));
                for (index, along) in points.iter().map(|point| point.dot(direction)).enumerate() {
                    least = if along < least.0 { (along, index) } else { least };
                    most = if along > most.0 { (along, index) } else { most };
                }
                kept.extend([group[least.1], group[most.1]]);
            }
        }
        kept.sort_unstable();
        kept.dedup();

        let pick = |values: &[Vec3]| kept.iter().map(|&vertex| values[vertex]).collect();
        let morph = |morph: &Morph| Morph { positions: pick(&morph.positions), normals: Vec::new(), mode: morph.mode };
        let mut hull =
            Mesh { positions: pick(&mesh.positions), morphs: morphs.iter().map(morph).collect(), ..Mesh::default() };
        for influences in kept.iter().filter_map(|&vertex| influences.get(vertex)) {
            hull.weights.push(influences);
        }
        Self { mesh: Arc::new(hull), ..self.clone() }
    }
}

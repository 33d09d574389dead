//! Which triangles belong to a closed solid, whose own front hides their backs.

use glam::DVec3;

use super::{Mesh, edges};

/// For each triangle, whether its shell has no border, faces outward, and cannot be pulled open.
pub(super) fn find(mesh: &Mesh) -> Vec<bool> {
    let count = mesh.triangles.len();
    // A blend shape may part lips that touch at rest.
    if !mesh.morphs.is_empty() {
        return vec![false; count];
    }
    let shells = shells(mesh);
    let mut volumes = vec![0.0; count];
    let mut is_open = vec![false; count];
    for edge in mesh.edges().iter().filter(|edge| edge.faces[0] == edge.faces[1]) {
        is_open[shells[edge.faces[0] as usize]] = true;
    }
    let welded = edges::weld(&mesh.positions);
    let weights = mesh.weights.iter().collect::<Vec<_>>();
    let may_part = |&vertex: &u32| weights.get(vertex as usize) != weights.get(welded[vertex as usize] as usize);
    let position = |vertex: u32| DVec3::from(mesh.positions[vertex as usize]);
    for (triangle, &shell) in mesh.triangles.iter().zip(&shells) {
        let [a, b, c] = triangle.map(|corner| position(corner) - position(mesh.triangles[shell][0]));
        volumes[shell] += a.dot(b.cross(c));
        is_open[shell] |= triangle.iter().any(may_part);
    }
    shells.iter().map(|&shell| !is_open[shell] && volumes[shell] > 0.0).collect()
}

/// For each triangle, the first of those that it is joined to by edges.
fn shells(mesh: &Mesh) -> Vec<usize> {
    let mut parents: Vec<usize> = (0..mesh.triangles.len()).collect();
    for edge in mesh.edges() {
        let [a, b] = edge.faces.map(|face| root(&mut parents, face as usize));
        parents[a.max(b)] = a.min(b);
    }
    (0..parents.len()).map(|face| root(&mut parents, face)).collect()
}

fn root(parents: &mut [usize], mut face: usize) -> usize {
    while parents[face] != face {
        parents[face] = parents[parents[face]];
        face = parents[face];
    }
    face
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::base::Color;
    use crate::mesh::Material;

    const FACES: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

    /// A tetrahedron for each list of faces, side by side. No vertex is shared, as in a faceted model.
    fn tetrahedra(each: &[&[[u32; 3]]]) -> Mesh {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        let mut positions = Vec::new();
        for (place, faces) in each.iter().enumerate() {
            positions.extend(faces.as_flattened().iter().map(|&at| corners[at as usize] + 3.0 * place as f32));
        }
        let triangles = (0..positions.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
        Mesh::new(positions, triangles, Material::colored(Color::WHITE))
    }

    #[test]
    fn only_a_closed_shell_that_faces_outward_is_sealed() {
        let mesh = tetrahedra(&[&FACES, &FACES[1..], &FACES.map(|[a, b, c]| [a, c, b]), &FACES]);
        assert_eq!(find(&mesh), [&[true; 4][..], &[false; 3], &[false; 4], &[true; 4]].concat());
    }

    #[test]
    fn a_lid_on_its_own_joint_can_open() {
        for (lid, is_sealed) in [(0, true), (1, false)] {
            let mut mesh = tetrahedra(&[&FACES]);
            for vertex in 0..12 {
                mesh.weights.push(&[(if vertex < 9 { 0 } else { lid }, 1.0)]);
            }
            assert_eq!(find(&mesh), [is_sealed; 4]);
        }
    }
}

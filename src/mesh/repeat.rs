//! Many copies of a mesh as one.

use glam::Affine3A;

use super::Mesh;

impl Mesh {
    /// A copy at each place. They share their materials, and a blend shape moves them all.
    pub fn repeated(&self, places: impl IntoIterator<Item = Affine3A>) -> Self {
        let mut copies = places.into_iter().map(|place| {
            let mut copy = self.clone();
            copy.transform(&place);
            copy
        });
        let mut all = copies.next().unwrap_or_default();
        copies.for_each(|copy| all.append_copy(copy));
        all
    }

    fn append_copy(&mut self, copy: Self) {
        let start = self.positions.len() as u32;
        self.triangles.extend(copy.triangles.iter().map(|triangle| triangle.map(|corner| start + corner)));
        self.triangle_materials.extend(copy.triangle_materials);
        self.positions.extend(copy.positions);
        self.normals.extend(copy.normals);
        self.uvs.extend(copy.uvs);
        self.colors.extend(copy.colors);
        copy.weights.iter().for_each(|influences| self.weights.push(influences));
        for (own, added) in self.morphs.iter_mut().zip(copy.morphs) {
            own.positions.extend(added.positions);
            own.normals.extend(added.normals);
        }
        if let (Some(own), Some(added)) = (&mut self.source, copy.source) {
            own.uv_sets.iter_mut().zip(added.uv_sets).for_each(|(own, added)| own.extend(added));
            own.tangents.extend(added.tangents);
        }
    }
}

//! Merges the primitives of a glTF mesh into one [`Mesh`], so that outlines run across them.

use glam::{Vec2, Vec3, Vec4};

use super::document::Document;
use super::materials::Materials;
use super::schema::{self, Attributes, Primitive};
use crate::base::{Color, Error, Result, bail, limits};
use crate::import::model::surface::{Mapping, Surface, set_materials};
use crate::mesh::{Mesh, Morph, MorphMode, SourceMesh};

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// Beginnings of the names of the attributes that are read, of a primitive and of a morph target. A target's tangents
/// follow from its normals.
const ATTRIBUTES: [&str; 7] = ["POSITION", "NORMAL", "TANGENT", "TEXCOORD_", "COLOR_0", "JOINTS_", "WEIGHTS_"];
const TARGET_ATTRIBUTES: [&str; 3] = ["POSITION", "NORMAL", "TANGENT"];

/// Four joints with their weights.
type Influences = [(u32, f32); 4];

pub fn morph_count(mesh: &schema::Mesh) -> usize {
    mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0)
}

/// Most exporters put them on the mesh, and some on its first primitive.
pub fn morph_names(mesh: &schema::Mesh) -> Vec<Option<String>> {
    let extras = [&mesh.extras].into_iter().chain(mesh.primitives.first().map(|primitive| &primitive.extras));
    let name = |target: usize| {
        let name = extras.clone().find_map(|extras| extras["targetNames"][target].as_str());
        name.filter(|name| !name.is_empty()).map(str::to_owned)
    };
    (0..morph_count(mesh)).map(name).collect()
}

pub fn read(document: &Document, materials: &mut Materials, source: &schema::Mesh) -> Result<Mesh> {
    limits::check(source.primitives.len(), u16::MAX.into(), "primitives")?;
    let any_has = |name: &str| source.primitives.iter().any(|primitive| primitive.attributes.contains_key(name));
    let uv_sets = (0..).take_while(|set| any_has(&format!("TEXCOORD_{set}"))).count();
    let mut merger = Merger {
        document,
        mesh: Mesh::default(),
        source: SourceMesh {
            name: source.name.clone(),
            uv_sets: vec![Vec::new(); uv_sets],
            tangents: Vec::new(),
            morph_names: morph_names(source),
        },
        surfaces: Vec::new(),
        has_tangents: any_has("TANGENT"),
        has_normals: any_has("NORMAL"),
        has_colors: any_has("COLOR_0"),
        has_weights: any_has("JOINTS_0"),
        last: None,
    };
    merger.mesh.morphs =
        vec![Morph { positions: Vec::new(), normals: Vec::new(), mode: MorphMode::Add }; morph_count(source)];
    for (index, primitive) in source.primitives.iter().enumerate() {
        merger.add(primitive, materials).map_err(|error| error.within(format!("primitive {index}")))?;
    }
    let mut mesh = merger.mesh;
    set_materials(&mut mesh, &merger.surfaces);
    mesh.source = Some(Box::new(merger.source));
    Ok(mesh)
}

struct Merger<'a> {
    document: &'a Document,
    mesh: Mesh,
    source: SourceMesh,
    /// One for each primitive that has been added.
    surfaces: Vec<Surface>,
    has_tangents: bool,
    has_normals: bool,
    has_colors: bool,
    has_weights: bool,
    /// The vertices added last, and where they begin: primitives often differ only in indices and material.
    last: Option<(&'a Primitive, Mapping, u32)>,
}

impl<'a> Merger<'a> {
    fn add(&mut self, primitive: &'a Primitive, materials: &mut Materials) -> Result<()> {
        let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(()) };
        let count = schema::item(&self.document.root.accessors, positions, "accessor")?.count;
        limits::check(count, limits::VERTICES, "vertices")?;
        let mut triangles = self.triangles(primitive, count)?;
        if triangles.is_empty() {
            return Ok(());
        }
        self.list_unused(primitive);
        let surface = materials.get(primitive.material)?;
        let mapping = surface.mapping;
        let mut start = self.mesh.positions.len() as u32;
        let is_shared = |(last, last_mapping, _): &(&Primitive, Mapping, u32)| {
            last.attributes == primitive.attributes && last.targets == primitive.targets && *last_mapping == mapping
        };
        if self.has_normals && !primitive.attributes.contains_key("NORMAL") {
            // Faceted triangles in a smooth mesh need corners of their own, to carry their normals.
            self.add_vertices(primitive, mapping, count, triangles.as_flattened())?;
            (0..).zip(triangles.as_flattened_mut()).for_each(|(index, corner)| *corner = index);
            let normals = crate::mesh::smooth_normals(&self.mesh.positions[start as usize..], &triangles);
            self.mesh.normals[start as usize..].copy_from_slice(&normals);
        } else if let Some((.., shared)) = self.last.filter(is_shared) {
            start = shared;
        } else {
            self.add_vertices(primitive, mapping, count, &Vec::from_iter(0..count as u32))?;
            self.last = Some((primitive, mapping, start));
        }
        self.mesh.triangles.extend(triangles.iter().map(|triangle| triangle.map(|corner| start + corner)));
        self.mesh.triangle_materials.resize(self.mesh.triangles.len(), self.surfaces.len() as u16);
        self.surfaces.push(surface);
        Ok(())
    }

    fn list_unused(&self, primitive: &Primitive) {
        let list = |place: &str, attributes: &Attributes, used: &[&str]| {
            for name in attributes.keys().filter(|name| !used.iter().any(|start| name.starts_with(start))) {
                self.document.unused.add(format!("meshes.primitives.{place}.{name}"));
            }
        };
        list("attributes", &primitive.attributes, &ATTRIBUTES);
        primitive.targets.iter().for_each(|target| list("targets", target, &TARGET_ATTRIBUTES));
    }

    fn triangles(&self, primitive: &Primitive, count: usize) -> Result<Vec<[u32; 3]>> {
        let indices = match primitive.indices {
            Some(accessor) => self.document.integers::<1>(accessor)?.into_flattened(),
            None => self.document.spend(4 * count).map(|()| (0..count as u32).collect())?,
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
            bail!("the index {index} is past its {count} vertices");
        }
        let runs = indices.windows(3);
        Ok(match primitive.mode.unwrap_or(TRIANGLES) {
            TRIANGLES => indices.as_chunks().0.to_vec(),
            TRIANGLE_STRIP => runs.enumerate().map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect(),
            TRIANGLE_FAN => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
            0..TRIANGLES => {
                self.document.notes.add("points and lines are left out: only triangles are drawn");
                Vec::new()
            }
            mode => bail!("{mode} is not a primitive mode"),
        })
    }

    /// Appends the vertices numbered in `picks`, out of the primitive's `count`.
    fn add_vertices(&mut self, primitive: &Primitive, mapping: Mapping, count: usize, picks: &[u32]) -> Result<()> {
        let mesh = &mut self.mesh;
        let attributes = &primitive.attributes;
        limits::check(mesh.positions.len() + picks.len(), limits::VERTICES, "vertices")?;
        self.document.spend(picks.len().saturating_mul(24 * mesh.morphs.len()))?;
        let columns = Columns { document: self.document, count, picks };
        let vectors = |attributes: &Attributes, name: &str| -> Result<_> {
            Ok(columns.floats(attributes, name, [0.0; 3])?.into_iter().map(Vec3::from))
        };
        mesh.positions.extend(vectors(attributes, "POSITION")?);
        if self.has_normals {
            mesh.normals.extend(vectors(attributes, "NORMAL")?.map(|normal| normal.normalize_or(Vec3::Y)));
        }
        let uvs = columns.floats(attributes, &format!("TEXCOORD_{}", mapping.set), [0.0; 2])?;
        mesh.uvs.extend(uvs.into_iter().map(|uv| mapping.transform.transform_point2(Vec2::from(uv))));
        self.document.spend(picks.len().saturating_mul(8 * self.source.uv_sets.len()))?;
        for (set, uvs) in self.source.uv_sets.iter_mut().enumerate() {
            uvs.extend(columns.kept(attributes, &format!("TEXCOORD_{set}"), [0.0; 2]).into_iter().map(Vec2::from));
        }
        if self.has_tangents {
            let tangents = columns.kept(attributes, "TANGENT", [1.0, 0.0, 0.0, 1.0]);
            self.source.tangents.extend(tangents.into_iter().map(Vec4::from));
        }
        if self.has_colors {
            mesh.colors.extend(columns.colors(attributes)?.into_iter().map(|color| Color::from_linear(color).0));
        }
        for (index, morph) in mesh.morphs.iter_mut().enumerate() {
            let target = primitive.targets.get(index).cloned().unwrap_or_default();
            morph.positions.extend(vectors(&target, "POSITION")?);
            if self.has_normals {
                morph.normals.extend(vectors(&target, "NORMAL")?);
            }
        }
        if self.has_weights {
            let sets = columns.influence_sets(attributes)?;
            let mut influences = Vec::new();
            for vertex in 0..picks.len() {
                influences.clear();
                influences.extend(sets.iter().flat_map(|set| set[vertex]));
                mesh.weights.push(&influences);
            }
        }
        Ok(())
    }
}

/// Reads the attributes of some of a primitive's vertices.
struct Columns<'a> {
    document: &'a Document,
    count: usize,
    picks: &'a [u32],
}

impl Columns<'_> {
    fn picked<T: Copy>(&self, name: &str, values: Result<Vec<T>>) -> Result<Vec<T>> {
        let values = values.map_err(|error| error.within(name))?;
        if values.len() < self.count {
            bail!("{name} has {} elements for {} vertices", values.len(), self.count);
        }
        Ok(self.picks.iter().map(|&vertex| values[vertex as usize]).collect())
    }

    fn floats<const N: usize>(&self, attributes: &Attributes, name: &str, absent: [f32; N]) -> Result<Vec<[f32; N]>> {
        match attributes.get(name) {
            Some(&accessor) => self.picked(name, self.document.floats(accessor)),
            None => Ok(vec![absent; self.picks.len()]),
        }
    }

    /// For an attribute that is only kept for baking, so that a fault in it does not stop the model from being drawn.
    fn kept<const N: usize>(&self, attributes: &Attributes, name: &str, absent: [f32; N]) -> Vec<[f32; N]> {
        self.floats(attributes, name, absent).unwrap_or_else(|error| {
            self.document.notes.add(format!("an attribute is left out: {error}"));
            vec![absent; self.picks.len()]
        })
    }

    fn colors(&self, attributes: &Attributes) -> Result<Vec<Vec4>> {
        Ok(match attributes.get("COLOR_0").map(|&accessor| self.document.width(accessor)).transpose()? {
            Some(3) => {
                let colors = self.floats(attributes, "COLOR_0", [1.0; 3])?;
                colors.into_iter().map(|color| Vec3::from(color).extend(1.0)).collect()
            }
            _ => self.floats(attributes, "COLOR_0", [1.0; 4])?.into_iter().map(Vec4::from).collect(),
        })
    }

    /// For each set, those of each vertex.
    fn influence_sets(&self, attributes: &Attributes) -> Result<Vec<Vec<Influences>>> {
        let sets = (0..).map_while(|set| Some((set, *attributes.get(&format!("JOINTS_{set}"))?)));
        let read = |(set, joints): (usize, usize)| {
            let name = format!("JOINTS_{set}");
            let weights_name = format!("WEIGHTS_{set}");
            if !attributes.contains_key(&weights_name) {
                return Err(Error::new(format!("it has {name} but no {weights_name}")));
            }
            let joints = self.picked(&name, self.document.integers::<4>(joints))?;
            let weights = self.floats(attributes, &weights_name, [0.0; 4])?;
            let pair = |(joints, weights): ([u32; 4], [f32; 4])| [0, 1, 2, 3].map(|at| (joints[at], weights[at]));
            Ok(joints.into_iter().zip(weights).map(pair).collect())
        };
        sets.map(read).collect()
    }
}

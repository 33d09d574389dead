//! Primitives that are compressed with Draco.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder, PointAttribute, PointIndex};

use super::document::Document;
use super::schema::{Accessor, Draco, Primitive, item};
use crate::base::{Error, Result, bail, limits};

const UNSIGNED_INT: u32 = 5125;
const TRIANGLES: u32 = 4;
/// The decoder is told to stop at so many points or faces for each that the accessors promise, since an encoder may
/// split a few.
const SLACK: usize = 2;
/// The most bytes that one attribute of a point takes.
const ATTRIBUTE_BYTES: usize = 16;

/// Gives each compressed primitive accessors of its decoded data.
pub fn decompress(document: &mut Document) -> Result<()> {
    let mut meshes = std::mem::take(&mut document.root.meshes);
    for (number, mesh) in meshes.iter_mut().enumerate() {
        for (index, primitive) in mesh.primitives.iter_mut().enumerate() {
            let Some(packed) = primitive.extensions.draco.take() else { continue };
            let place = format!("mesh {number}: primitive {index}");
            unpack(document, primitive, &packed).map_err(|error| error.within(place))?;
        }
    }
    document.root.meshes = meshes;
    Ok(())
}

fn unpack(document: &mut Document, primitive: &mut Primitive, packed: &Draco) -> Result<()> {
    let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(()) };
    let positions = item(&document.root.accessors, positions, "accessor")?;
    // The file has the same uncompressed, and more exact.
    if positions.buffer_view.is_some() {
        return Ok(());
    }
    let indices = primitive.indices.map(|indices| item(&document.root.accessors, indices, "accessor")).transpose()?;
    let corners = indices.unwrap_or(positions).count;
    limits::check(positions.count, limits::VERTICES, "vertices")?;
    limits::check(corners / 3, 2 * limits::VERTICES, "triangles")?;
    let mesh = decode(document, packed, positions.count, corners)?;
    for (name, &id) in &packed.attributes {
        let Some(accessor) = primitive.attributes.get_mut(name) else { continue };
        let Some(attribute) = u32::try_from(id).ok().and_then(|id| mesh.attribute_by_unique_id(id)) else {
            bail!("its Draco data has no attribute {id} for {name}");
        };
        let normalized = item(&document.root.accessors, *accessor, "accessor")?.normalized;
        let (bytes, described) = column(attribute, mesh.num_points()).map_err(|error| error.within(name))?;
        *accessor = add_accessor(document, bytes, Accessor { normalized, ..described });
    }
    let corners = mesh.faces().as_flattened();
    let bytes = corners.iter().flat_map(|corner| corner.0.to_le_bytes()).collect();
    primitive.indices = Some(add_accessor(document, bytes, Accessor::new(UNSIGNED_INT, 1, corners.len())));
    primitive.mode = Some(TRIANGLES);
    Ok(())
}

fn decode(document: &Document, packed: &Draco, points: usize, corners: usize) -> Result<draco_core::Mesh> {
    let points = (SLACK * points).max(corners);
    let bytes = points.saturating_mul(ATTRIBUTE_BYTES * packed.attributes.len().max(4));
    let bounds = DecodeLimits::default()
        .with_max_points(points as u64)
        .with_max_faces((SLACK * corners) as u64)
        .with_max_decoded_bytes(bytes.min(limits::FILE_BYTES) as u64);
    let mut source = DecoderBuffer::new(document.view(packed.buffer_view)?.0).with_limits(bounds);
    let mut mesh = draco_core::Mesh::new();
    let decoded = MeshDecoder::new().decode(&mut source, &mut mesh);
    decoded.map_err(|cause| Error::new(format!("its Draco data is not valid ({cause})")))?;
    document.spend(12 * mesh.num_faces() + ATTRIBUTE_BYTES * packed.attributes.len() * mesh.num_points())?;
    Ok(mesh)
}

/// The value of each point in turn. Points with equal values share one in the attribute.
fn column(attribute: &PointAttribute, points: usize) -> Result<(Vec<u8>, Accessor)> {
    let component = match attribute.data_type() {
        DataType::Int8 => 5120,
        DataType::Uint8 => 5121,
        DataType::Int16 => 5122,
        DataType::Uint16 => 5123,
        DataType::Int32 | DataType::Uint32 => UNSIGNED_INT,
        DataType::Float32 => 5126,
        other => bail!("glTF has no numbers of the type {other:?}"),
    };
    let width = usize::from(attribute.num_components());
    if width > 4 {
        bail!("it has {width} components");
    }
    let size = width * attribute.data_type().byte_length();
    let mut bytes = Vec::with_capacity(points * size);
    for point in 0..points as u32 {
        let start =
            (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(attribute.byte_stride() as usize);
        let Some(value) = attribute.buffer().data().get(start..).and_then(|rest| rest.get(..size)) else {
            bail!("its Draco data has no value for point {point}");
        };
        bytes.extend(value);
    }
    Ok((bytes, Accessor::new(component, width, points)))
}

fn add_accessor(document: &mut Document, bytes: Vec<u8>, accessor: Accessor) -> usize {
    let view = document.adopt(bytes, 0);
    let root = &mut document.root;
    root.accessors.push(Accessor { buffer_view: Some(root.buffer_views.len()), ..accessor });
    root.buffer_views.push(view);
    root.accessors.len() - 1
}

//! Buffer views that are compressed with meshoptimizer.

use meshoptimizer_rs::{Workspace, codec};

use super::document::Document;
use super::schema::Meshopt;
use crate::base::{Error, Result, bail};

/// Points each compressed view at its decoded bytes.
pub fn decompress(document: &mut Document) -> Result<()> {
    for index in 0..document.root.buffer_views.len() {
        let Some(packed) = document.root.buffer_views[index].extensions.meshopt.take() else { continue };
        let bytes = decode(document, &packed).map_err(|error| error.within(format!("buffer view {index}")))?;
        let stride = document.root.buffer_views[index].byte_stride;
        document.root.buffer_views[index] = document.adopt(bytes, stride);
    }
    Ok(())
}

fn decode(document: &Document, packed: &Meshopt) -> Result<Vec<u8>> {
    let &Meshopt { count, byte_stride: stride, .. } = packed;
    document.spend(count.saturating_mul(stride))?;
    let buffer = document.buffer(packed.buffer)?;
    let Some(source) = buffer.get(packed.byte_offset..).and_then(|rest| rest.get(..packed.byte_length)) else {
        bail!("its compressed data runs past the {} bytes of buffer {}", buffer.len(), packed.buffer);
    };
    let workspace = &mut Workspace::default();
    let invalid = |cause| Error::new(format!("its meshopt data is not valid ({cause})"));
    let decoded = match packed.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, source, workspace),
        "TRIANGLES" => codec::decode_index_buffer(count, stride, source, workspace),
        "INDICES" => codec::decode_index_sequence(count, stride, source, workspace),
        mode => bail!("'{mode}' is not a mode of meshopt compression"),
    };
    let mut bytes = decoded.map_err(invalid)?;
    let filtered = match packed.filter.as_deref() {
        None | Some("NONE") => Ok(()),
        Some("OCTAHEDRAL") => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
        Some("QUATERNION") => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
        Some("EXPONENTIAL") => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        Some("COLOR") => codec::decode_filter_color(&mut bytes, count, stride, workspace),
        Some(filter) => bail!("'{filter}' is not a filter of meshopt compression"),
    };
    filtered.map(|()| bytes).map_err(invalid)
}

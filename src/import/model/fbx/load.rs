//! Parsing, within the limits, and with errors that say where.

use ufbx::{AllocatorOpts, ErrorType, FileFormat, LoadOpts, Progress, ProgressCb, ProgressResult, SceneRoot};

use crate::base::{Error, Result, limits};

const BINARY_MARK: &[u8] = b"Kaydara FBX Binary";

/// `ufbx` opens no file by itself with these.
pub fn options<'a>(format: FileFormat) -> LoadOpts<'a> {
    let limited = || AllocatorOpts { memory_limit: limits::FILE_BYTES, ..AllocatorOpts::default() };
    LoadOpts {
        file_format: format,
        temp_allocator: limited(),
        result_allocator: limited(),
        node_depth_limit: limits::JOINTS as u32,
        generate_missing_normals: true,
        ..LoadOpts::default()
    }
}

/// In meters, with y up.
fn fbx_options<'a>() -> LoadOpts<'a> {
    LoadOpts {
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        // A child may refuse its parent's scale. That is undone in the child where it is steady and even. Elsewhere it
        // is inherited after all, as in Blender and three.js, and `omissions` says so.
        inherit_mode_handling: ufbx::InheritModeHandling::CompensateNoFallback,
        use_blender_pbr_material: true,
        // Exporters leave stray indices in sets that nothing shows. `omissions` reports them.
        index_error_handling: ufbx::IndexErrorHandling::Clamp,
        ..options(FileFormat::Fbx)
    }
}

pub fn fbx(bytes: &[u8]) -> Result<SceneRoot> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let explain = |cause| Error::new(format!("not valid FBX {}: {}", place_of_fault(bytes), describe(&cause)));
    ufbx::load_memory(bytes, fbx_options()).map_err(explain)
}

pub fn describe(cause: &ufbx::Error) -> String {
    match cause.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => {
            format!("it needs more than the limit of {} bytes of unpacked data", limits::FILE_BYTES)
        }
        ErrorType::TruncatedFile | ErrorType::Io => "the file is cut short".to_owned(),
        ErrorType::Unknown => "it is damaged or incomplete".to_owned(),
        _ => cause.description.to_lowercase(),
    }
}

/// An error has no place in it, so the file is read again, more slowly, to see how far that gets.
fn place_of_fault(bytes: &[u8]) -> String {
    let mut reached = 0;
    let mut follow = |progress: &Progress| {
        reached = bytes.len().min(progress.bytes_read as usize);
        ProgressResult::Continue
    };
    _ = ufbx::load_memory(
        bytes,
        LoadOpts { progress_cb: ProgressCb::Mut(&mut follow), progress_interval_hint: 1, ..fbx_options() },
    );
    if bytes.starts_with(BINARY_MARK) {
        format!("near byte {reached}")
    } else {
        format!("near line {}", bytes[..reached].split(|&byte| byte == b'\n').count())
    }
}

//! Reading bytes, text and pictures, within the limits.

use std::io::{self, Cursor, ErrorKind};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use crate::base::{Error, Image, Result, limits, names, say};

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    super::witness::tell(path);
    let metadata = std::fs::metadata(path).map_err(|cause| unreadable(path, &cause))?;
    // A pipe or a device may never end.
    if !metadata.is_file() {
        return Err(Error::file("read", path, "it is not a regular file"));
    }
    let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limits::check(size, limits::FILE_BYTES, "bytes").map_err(|cause| Error::file("read", path, cause))?;
    std::fs::read(path).map_err(|cause| Error::file("read", path, cause))
}

/// For a missing file, this says what was probably meant.
pub(super) fn unreadable(path: &Path, cause: &io::Error) -> Error {
    let text = path.to_string_lossy();
    if text.contains(char::is_control) {
        let path = text.escape_debug();
        return Error::new(format!(
            "cannot read {path}: in Lua's quotes a backslash starts an escape; write / instead"
        ));
    }
    let help = || {
        let missing = path.ancestors().take_while(|part| part.file_name().is_some() && !part.exists()).last()?;
        let beside = Path::new(".").join(missing.parent()?).read_dir().ok()?.flatten();
        let mut beside: Vec<String> = beside.map(|entry| entry.file_name().to_string_lossy().into()).collect();
        beside.sort();
        let name = percent_encoding::percent_decode_str(missing.file_name()?.to_str()?).decode_utf8_lossy();
        Some(format!("; did you mean '{}'?", names::nearest(&name, beside.iter().map(String::as_str))?))
    };
    match cause.kind() {
        ErrorKind::NotFound => {
            Error::file("read", path, format!("there is no such file{}", help().unwrap_or_default()))
        }
        _ => Error::file("read", path, cause),
    }
}

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_bytes(path)?;
    if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
        return Err(Error::file("read", path, "it is UTF-32; save it as UTF-8"));
    }
    // Nothing in a file says which code page it is in.
    if encoding(&bytes) == WINDOWS_1252 {
        say!("note: {} is read as Windows-1252; if its letters come out wrong, save it as UTF-8", path.display());
    }
    Ok(decode_text(&bytes))
}

fn encoding(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((marked, _)), _) => marked,
        // Every format that is read begins with ASCII, so in UTF-16 every other byte there is zero.
        (_, [1..=127, 0, 1..=127, 0, ..]) => UTF_16LE,
        (_, [0, 1..=127, 0, 1..=127, ..]) => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// UTF-8, UTF-16, or else Windows-1252; every line ends in `\n`.
pub(super) fn decode_text(bytes: &[u8]) -> String {
    let (text, ..) = encoding(bytes).decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}

/// A PNG, JPEG or WebP, turned upright if it says that it is on its side.
pub fn decode_picture(bytes: &[u8]) -> Result<Image> {
    decode(bytes, true)
}

/// A picture as it is stored: glTF ignores orientation tags.
pub(super) fn decode_texture(bytes: &[u8]) -> Result<Image> {
    decode(bytes, false)
}

fn decode(bytes: &[u8], upright: bool) -> Result<Image> {
    let fault = |cause: ImageError| Error::new(format!("not a readable PNG, JPEG or WebP picture ({cause})"));
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|cause| fault(cause.into()))?;
    let mut decoder = reader.into_decoder().map_err(fault)?;
    let (width, height) = decoder.dimensions();
    limits::check_picture(width as usize, height as usize)?;
    let orientation = decoder.orientation().ok().filter(|_| upright);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(fault)?;
    if let Some(orientation) = orientation {
        picture.apply_orientation(orientation);
    }
    let picture = picture.into_rgba8();
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    Ok(Image { width, height, pixels: picture.as_chunks().0.to_vec() })
}

//! Bounds far above real use, checked before anything is allocated. `docs/limits.md` lists them.

use std::time::Duration;

use super::{Result, bail};

pub const PICTURE_SIDE: usize = 16_384;
pub const PICTURE_PIXELS: usize = 1 << 26;
pub const LAYERS: usize = 1000;
pub const LAYER_PIXELS: usize = 1 << 31;
pub const WARP_PINS: usize = 100;
pub const XML_DEPTH: usize = 256;
pub const FRAMES: usize = 1_000_000;
pub const SECONDS: f64 = 3600.0;
pub const FPS: f64 = 1000.0;
pub const JOINTS: usize = 20_000;
pub const VERTICES: usize = 20_000_000;
pub const KEYS: usize = 4_000_000;
pub const EFFECTS: usize = 10_000;
pub const PARTICLES: usize = 5_000_000;
/// Masses along one side of a cloth.
pub const CLOTH_SIDE: usize = 256;
pub const CLOTH_MASSES: usize = 1_000_000;
pub const HAIR_LINKS: usize = 4_000_000;
pub const BODIES: usize = 5_000;
/// Rigid bodies times the shot's length, since every step of each is kept.
pub const BODY_SECONDS: f64 = 50_000.0;
/// The longest velocity, spin or acceleration that is simulated.
pub const SPEED: f32 = 10_000.0;
pub const FILE_BYTES: usize = 2 << 30;
/// The largest magnitude of a number in a script; its square still fits an `f32`.
pub const NUMBER: f64 = 1e9;
pub const TABLE_DEPTH: usize = 48;
pub const TABLE_VALUES: usize = 10_000_000;
/// Of clips that play other clips; one that is used twice counts twice.
pub const CLIP_DEPTH: usize = 100;
pub const CLIP_PARTS: usize = 100_000;
/// Lua runs 150 to 300 million steps a second.
pub const SCRIPT_STEPS: u64 = 3_000_000_000;
/// Processor time, for a script whose steps are far slower than usual.
pub const SCRIPT_TIME: Duration = Duration::from_secs(120);
/// Of Lua's own values.
pub const SCRIPT_MEMORY: usize = 512 << 20;
/// Of what a script has had built: meshes, pictures, tracks and the copies of its tables.
pub const BUILT_MEMORY: usize = 2 << 30;

pub fn check(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        bail!("{count} {what} is over the limit of {limit}");
    }
    Ok(())
}

pub fn check_picture(width: usize, height: usize) -> Result<()> {
    if width == 0 || height == 0 {
        bail!("a picture needs at least one pixel each way, not {width}x{height}");
    }
    check(width.max(height), PICTURE_SIDE, "pixels on a side")?;
    check(width * height, PICTURE_PIXELS, "pixels in a picture")
}
/// Of one caption.
pub const TEXT_BYTES: usize = 10_000;
/// Beside the key light and the rim.
pub const LIGHTS: usize = 8;

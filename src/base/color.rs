//! Colors: sRGB components from 0 to 1, with straight alpha.

use glam::Vec4;

use super::{Error, Result, names};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(into = "[f32; 4]")]
pub struct Color(pub Vec4);

impl From<Color> for [f32; 4] {
    fn from(color: Color) -> Self {
        color.0.into()
    }
}

impl Color {
    pub const CLEAR: Self = Self(Vec4::ZERO);
    pub const WHITE: Self = Self(Vec4::ONE);

    /// An opaque color from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self(Vec4::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0))
    }

    /// Reads any CSS color.
    pub fn parse(text: &str) -> Result<Self> {
        let parsed = csscolorparser::parse(text).map(|color| Vec4::from(color.to_array()));
        parsed.ok().filter(|color| color.is_finite()).map(Self).ok_or_else(|| {
            let known = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str());
            let guess = names::nearest(text, known).map_or(String::new(), |name| format!("; did you mean '{name}'?"));
            Error::new(format!("'{text}' is not a CSS color such as \"#ff8800\" or \"tomato\"{guess}"))
        })
    }

    /// From linear light, as glTF stores factors and vertex colors.
    pub fn from_linear(linear: Vec4) -> Self {
        let encode = |x: f32| if x <= 0.003_130_8 { 12.92 * x } else { 1.055 * libm::powf(x, 1.0 / 2.4) - 0.055 };
        Self(linear.truncate().map(encode).extend(linear.w).clamp(Vec4::ZERO, Vec4::ONE))
    }

    pub fn to_linear(self) -> Vec4 {
        let decode = |x: f32| if x <= 0.04045 { x / 12.92 } else { libm::powf((x + 0.055) / 1.055, 2.4) };
        self.0.truncate().map(decode).extend(self.0.w).clamp(Vec4::ZERO, Vec4::ONE)
    }

    pub fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(Vec4::from(bytes.map(f32::from)) / 255.0)
    }

    #[inline]
    pub fn to_bytes(self) -> [u8; 4] {
        (self.0.clamp(Vec4::ZERO, Vec4::ONE) * 255.0 + 0.5).to_array().map(|x| x as u8)
    }

    #[inline]
    pub fn premultiplied(self) -> Vec4 {
        self.0 * Vec4::new(self.0.w, self.0.w, self.0.w, 1.0)
    }

    #[inline]
    pub fn from_premultiplied(color: Vec4) -> Self {
        match color.w {
            alpha if alpha >= 1.0 => Self(color),
            alpha if alpha < 0.5 / 255.0 => Self::CLEAR,
            alpha => Self(color / Vec4::new(alpha, alpha, alpha, 1.0)),
        }
    }

    pub fn with_alpha(self, alpha: f32) -> Self {
        Self(self.0.with_w(alpha))
    }

    pub fn alpha(self) -> f32 {
        self.0.w
    }

    /// `#rrggbb`, with two more digits if it is not opaque.
    pub fn to_hex(self) -> String {
        match self.to_bytes() {
            [red, green, blue, 255] => format!("#{red:02x}{green:02x}{blue:02x}"),
            bytes => format!("#{:08x}", u32::from_be_bytes(bytes)),
        }
    }
}

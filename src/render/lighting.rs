//! The light, and each material's colors in it.

use glam::{Mat3A, Vec3A, Vec4};

use crate::base::Color;
use crate::frame::{Frame, Item, ItemKind, Shading, Style};
use crate::mesh::{Alpha, Material};

/// The cosine to the light below which the toon style is in shade.
pub(super) const TERMINATOR: f32 = 0.08;
/// The cosine between the normal and the halfway vector above which the toon style has a highlight.
pub(super) const HIGHLIGHT: f32 = 0.965;
/// How far from those cosines a vertex must be, for no anti-aliased border to come near it.
const TERMINATOR_MARGIN: f32 = 0.06;
const HIGHLIGHT_MARGIN: f32 = 0.1;

/// What is certain of a vertex in the toon style, as bits. What holds at three corners holds between them.
pub(super) type Tones = u8;
const LIT: Tones = 1;
const SHADED: Tones = 2;
const DULL: Tones = 4;

pub(super) struct Lighting {
    pub light: Vec3A,
    pub halfway: Vec3A,
    /// The smooth style's brightness rises along this.
    pub glow: Vec3A,
    /// Its rows point where a normal is lit, shaded and dull: the order of the bits of [`Tones`].
    tone_axes: Mat3A,
    /// The camera's axes.
    pub axes: Mat3A,
    /// For each item, for each of its materials.
    pub materials: Vec<Vec<LitMaterial>>,
}

/// A material as an item wears it.
pub(super) struct LitMaterial {
    /// Premultiplied colors on the lit and the shaded side.
    pub lit: Vec4,
    pub shaded: Vec4,
    /// The premultiplied color that it gives off.
    pub glow: Option<Vec4>,
    pub shine: f32,
    pub shading: Shading,
    pub alpha: Alpha,
    pub double_sided: bool,
    /// Whether the light makes it exactly `lit` or `shaded`, away from their border and the highlight.
    pub has_tones: bool,
    /// The answer of [`Self::is_shaded`] for each set of tones.
    sides: [Option<bool>; 8],
    /// Whether it is opaque, and nothing but the light changes its color.
    pub is_plain: bool,
    /// Whether only the alpha of its texture counts, as in a drawing whose colors are replaced.
    pub is_silhouette: bool,
}

impl Lighting {
    pub fn new(frame: &Frame) -> Self {
        let axes = Mat3A::from_quat(frame.camera.rotation);
        let light = Vec3A::from(frame.style.toward_light(frame.camera.rotation));
        let materials =
            |item: &Item| item.mesh.materials.iter().map(|one| LitMaterial::new(item, one, &frame.style)).collect();
        let halfway = (light + axes.z_axis).normalize_or(light);
        Self {
            light,
            halfway,
            tone_axes: Mat3A::from_cols(light, -light, -halfway).transpose(),
            glow: 0.58 * light + 0.1 * axes.y_axis,
            axes,
            materials: frame.items.iter().map(materials).collect(),
        }
    }

    #[inline]
    pub fn tones(&self, normal: Vec3A) -> Tones {
        const LEAST: Vec3A =
            Vec3A::new(TERMINATOR + TERMINATOR_MARGIN, TERMINATOR_MARGIN - TERMINATOR, HIGHLIGHT_MARGIN - HIGHLIGHT);
        // Squared with their signs, which spares a root.
        let along = self.tone_axes * normal;
        (along * along.abs()).cmpgt(LEAST * LEAST.abs() * normal.dot_into_vec(normal)).bitmask() as Tones
    }
}

impl LitMaterial {
    fn new(item: &Item, material: &Material, style: &Style) -> Self {
        // An item's color or tint may fade an opaque material.
        let is_faded = item.tint.w * item.color.map_or(1.0, |color| color.alpha()) < 1.0;
        let alpha = if is_faded { Alpha::Blend } else { material.alpha };
        let own = item.color.unwrap_or(material.color);
        let tinted = |color: Color| {
            Color(color.0 * item.tint)
                .with_alpha(if alpha == Alpha::Opaque { 1.0 } else { own.alpha() * item.tint.w })
                .premultiplied()
        };
        let shading = match style.shading {
            _ if material.unlit => Shading::Flat,
            // Two tones would cut hills into blotches.
            Shading::Toon if item.kind == ItemKind::Ground => Shading::Smooth,
            shading => shading,
        };
        let shade = if item.color.is_none() { material.shade } else { None };
        let shaded = shade.map_or(tinted(own) * style.shade.0.with_w(1.0), tinted);
        let glow = material.glow.as_ref().filter(|_| item.color.is_none()).map(|glow| tinted(glow.color));
        let varies = material.texture.is_some() || glow.is_some() || !item.mesh.colors.is_empty() || takes_shadow(item);
        let has_tones = shading != Shading::Smooth && !style.normals;
        let side = |tones: usize| {
            let tones = if shading == Shading::Flat { LIT | DULL } else { tones as Tones };
            let is_even = has_tones && tones & (LIT | SHADED) != 0 && (tones & DULL != 0 || material.shine <= 0.0);
            is_even.then_some(tones & SHADED != 0)
        };
        Self {
            lit: tinted(own) * if shading == Shading::Flat { Vec4::ONE } else { style.light_color.0.with_w(1.0) },
            shaded: shaded * if shading == Shading::Smooth { Vec4::new(0.66, 0.7, 0.7, 1.0) } else { Vec4::ONE },
            glow,
            shine: material.shine,
            shading,
            alpha,
            double_sided: material.double_sided,
            has_tones,
            sides: std::array::from_fn(side),
            is_plain: alpha == Alpha::Opaque && !varies,
            is_silhouette: item.color.is_some() && matches!(item.kind, ItemKind::Drawing(_)),
        }
    }

    /// Whether a triangle with these tones is all on the shaded side, or all on the lit, if it is either.
    #[inline]
    pub fn is_shaded(&self, tones: Tones) -> Option<bool> {
        self.sides[usize::from(tones) % self.sides.len()]
    }
}

pub(super) fn takes_shadow(item: &Item) -> bool {
    matches!(item.kind, ItemKind::Ground | ItemKind::ShadowCatcher)
}

//! The lights, and each material's colors in them.

use glam::{Mat3A, Vec3, Vec3A, Vec4};

use super::cast_shadows::ShadowMap;
use super::sheen::Sheen;
use crate::base::Color;
use crate::frame::{Frame, Item, ItemKind, Pass, Presence, Rim, Shading, Style};
use crate::mesh::{Alpha, Material};

/// The cosine to the light below which the toon style is in shade.
pub(super) const TERMINATOR: f32 = 0.2;
/// The cosine between the normal and the halfway vector above which the toon style has a highlight.
pub(super) const HIGHLIGHT: f32 = 0.965;
/// The cosine to the light above which the pixel style takes its lightest tone.
const BRIGHT: f32 = 0.88;
/// How far from those cosines a vertex must be, for no anti-aliased border to come near it.
const TERMINATOR_MARGIN: f32 = 0.06;
const HIGHLIGHT_MARGIN: f32 = 0.1;
/// Radians by which the rim light is behind the picture's plane.
const RIM_BEHIND: f32 = 0.8;
/// One step of tone, in [`Pass::Tone`].
const TONE_STEP: Vec4 = Vec4::new(0.5, 0.0, 0.0, 0.0);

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
    /// Those that add to the surface's own color, and the rim, which is laid over it.
    pub fills: Vec<Fill>,
    pub rim: Option<Fill>,
    pub shadows: Option<ShadowMap>,
    /// For each item, for each of its materials.
    pub materials: Vec<Vec<LitMaterial>>,
    /// For each item.
    pub sheens: Vec<Option<Sheen>>,
}

/// A light beside the key light.
pub(super) struct Fill {
    pub toward: Vec3A,
    /// The cosine to it at which it begins.
    pub edge: f32,
    pub color: Vec4,
}

/// A material as an item wears it.
pub(super) struct LitMaterial {
    /// Premultiplied colors on the lit and the shaded side, and in white light.
    pub lit: Vec4,
    pub shaded: Vec4,
    pub own: Vec4,
    /// The premultiplied color that it gives off.
    pub glow: Option<Vec4>,
    pub shine: f32,
    pub sheen: f32,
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
    pub is_holdout: bool,
    /// A holdout that is seen through hides nothing.
    pub is_skipped: bool,
    pub takes_cast_shadows: bool,
}

/// What may change a part of an item's lit side: its sheen, and the shadows on it.
pub(super) struct Patches<'a> {
    /// With its coordinate at each vertex.
    sheen: Option<Vec<f32>>,
    /// With the place of each vertex in it.
    shadows: Option<(&'a ShadowMap, Vec<Vec3A>)>,
}

impl Lighting {
    /// Shadows are cast by the items of `whole`.
    pub fn new(frame: &Frame, whole: &Frame, size: [usize; 2]) -> Self {
        let style = &frame.style;
        let axes = Mat3A::from_quat(frame.camera.rotation);
        let light = Vec3A::from(style.toward_light(frame.camera.rotation));
        let halfway = (light + axes.z_axis).normalize_or(light);
        let is_lit = matches!(style.pass, Pass::Color | Pass::Tone) && style.shading != Shading::Flat;
        let fill = |from: Vec3, color: Color| Fill {
            toward: from.normalize_or_zero().into(),
            edge: TERMINATOR,
            color: color.premultiplied().with_w(0.0),
        };
        let mut fills: Vec<Fill> =
            style.lights.iter().filter(|_| is_lit).map(|own| fill(own.from, own.color)).collect();
        let mut rim = style.rim.filter(|_| is_lit).map(|rim| rim_light(rim, light, &axes));
        if style.pass == Pass::Tone {
            fills.extend(rim.take().map(|rim| Fill { color: Vec4::X * 2.0, ..rim }));
            fills.push(Fill { toward: (light + axes.y_axis * 0.6).normalize_or(light), edge: BRIGHT, color: Vec4::X });
        }
        let is_even = fills.is_empty() && rim.is_none();
        let materials =
            |item: &Item| item.mesh.materials.iter().map(|one| LitMaterial::new(item, one, style, is_even)).collect();
        let materials: Vec<Vec<LitMaterial>> = frame.items.iter().map(materials).collect();
        let sheen = |(item, own): (&Item, &Vec<LitMaterial>)| {
            own.iter().any(|own| own.sheen > 0.0).then(|| Sheen::new(item, &axes, light))
        };
        Self {
            light,
            halfway,
            tone_axes: Mat3A::from_cols(light, -light, -halfway).transpose(),
            glow: 0.58 * light + 0.1 * axes.y_axis,
            axes,
            fills,
            rim,
            shadows: (is_lit && style.cast_shadows).then(|| ShadowMap::new(whole, light, size)).flatten(),
            sheens: frame.items.iter().zip(&materials).map(sheen).collect(),
            materials,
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

    /// Nothing if the lit side of the frame's item with this index is all one color.
    pub fn patches(&self, index: usize, item: &Item) -> Option<Patches<'_>> {
        let vertices = || 0..item.vertices.positions.len();
        let sheen =
            self.sheens[index].as_ref().map(|sheen| vertices().map(|vertex| sheen.place(item, vertex).y).collect());
        let is_even = |own: &LitMaterial| own.takes_cast_shadows && own.has_tones;
        let shadows = self.shadows.as_ref().filter(|_| self.materials[index].iter().any(is_even));
        let shadows = shadows.map(|map| (map, vertices().map(|vertex| map.place(item, vertex)).collect()));
        (sheen.is_some() || shadows.is_some()).then_some(Patches { sheen, shadows })
    }
}

impl Patches<'_> {
    #[inline]
    pub fn may_touch(&self, corners: [u32; 3], material: &LitMaterial) -> bool {
        let has_sheen =
            |rises: &Vec<f32>| material.sheen > 0.0 && Sheen::may_cross(corners.map(|corner| rises[corner as usize]));
        let has_shadow = |(map, places): &(&ShadowMap, Vec<Vec3A>)| {
            material.takes_cast_shadows && map.may_shade(corners.map(|corner| places[corner as usize]))
        };
        self.sheen.as_ref().is_some_and(has_sheen) || self.shadows.as_ref().is_some_and(has_shadow)
    }
}

/// A light from behind and to one side lights a crescent. On a ball, the point that is a share w of the radius in from
/// the edge has a normal that is acos(1 − w) before the picture's plane.
fn rim_light(rim: Rim, light: Vec3A, axes: &Mat3A) -> Fill {
    let usual = axes.x_axis * if light.dot(axes.x_axis) > 0.0 { -1.0 } else { 1.0 } + axes.y_axis * 0.55;
    let side = rim.from.map_or(usual, Vec3A::from).reject_from_normalized(axes.z_axis).normalize_or(axes.y_axis);
    let (sine, cosine) = libm::sincosf(RIM_BEHIND);
    Fill {
        toward: side * cosine - axes.z_axis * sine,
        edge: libm::cosf(RIM_BEHIND + libm::acosf(1.0 - rim.width)),
        color: rim.color.0,
    }
}

impl LitMaterial {
    /// `is_even` says that there is no light but the key light.
    fn new(item: &Item, material: &Material, style: &Style, is_even: bool) -> Self {
        // An item's color or tint may fade an opaque material.
        let is_faded = item.tint.w * item.color.map_or(1.0, |color| color.alpha()) < 1.0;
        let alpha = if is_faded { Alpha::Blend } else { material.alpha };
        let own = item.color.unwrap_or(material.color);
        let opacity = if alpha == Alpha::Opaque { 1.0 } else { own.alpha() * item.tint.w };
        let tinted = |color: Color| Color(color.0 * item.tint).with_alpha(opacity).premultiplied();
        let is_holdout = item.presence == Presence::Holdout;
        let shading = match style.shading {
            _ if material.unlit || is_holdout || style.pass == Pass::Albedo => Shading::Flat,
            // Two tones would cut hills into blotches.
            Shading::Toon if item.kind == ItemKind::Ground => Shading::Smooth,
            shading => shading,
        };
        let is_flat = shading == Shading::Flat;
        let is_tone = style.pass == Pass::Tone;
        let [lit, shaded, own] = if is_holdout && alpha == Alpha::Opaque {
            [Vec4::ZERO; 3]
        } else if is_tone {
            let is_outlined = material.outline > 0.0 && alpha == Alpha::Opaque;
            let shaded = Vec4::new(0.0, f32::from(is_outlined), f32::from(!is_flat), 1.0);
            [shaded + TONE_STEP, shaded, TONE_STEP].map(|color| color * opacity)
        } else {
            let shade = if item.color.is_none() { material.shade } else { None };
            let shaded = shade.map_or(tinted(own) * style.shade.0.with_w(1.0), tinted);
            [
                tinted(own) * if is_flat { Vec4::ONE } else { style.light_color.0.with_w(1.0) },
                shaded * if shading == Shading::Smooth { Vec4::new(0.66, 0.7, 0.7, 1.0) } else { Vec4::ONE },
                tinted(own),
            ]
        };
        let glow = material.glow.as_ref().filter(|_| item.color.is_none() && !is_tone).map(|glow| tinted(glow.color));
        let varies = material.texture.is_some() || glow.is_some() || !item.mesh.colors.is_empty() || takes_shadow(item);
        let has_tones = shading != Shading::Smooth && (style.pass != Pass::Normals || is_holdout);
        let gloss = |strength: f32| if is_flat || style.pass != Pass::Color { 0.0 } else { strength };
        let shine = gloss(material.shine);
        let side = |tones: usize| {
            let tones = if is_flat { LIT | DULL } else { tones as Tones };
            let is_sure = tones & (LIT | SHADED) != 0 && (tones & DULL != 0 || shine <= 0.0);
            (has_tones && is_sure && (is_even || is_flat)).then_some(tones & SHADED != 0)
        };
        Self {
            lit,
            shaded,
            own,
            glow,
            shine,
            sheen: gloss(material.sheen.max(item.sheen)),
            shading,
            alpha,
            double_sided: material.double_sided,
            has_tones,
            sides: std::array::from_fn(side),
            is_plain: alpha == Alpha::Opaque && (!varies || is_holdout),
            is_silhouette: is_tone || item.color.is_some() && matches!(item.kind, ItemKind::Drawing(_)),
            is_holdout,
            is_skipped: is_holdout && alpha == Alpha::Blend || is_tone && item.kind == ItemKind::ShadowCatcher,
            takes_cast_shadows: !is_flat && !takes_shadow(item),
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

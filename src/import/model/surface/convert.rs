//! A glTF material as one of Limber's.

use std::sync::{Arc, LazyLock};

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::physical::{GLASS_SHINE, glass_alpha, with_metal};
use super::schema::{self, SpecularGlossiness, TextureUse, Toon, Transmission};
use super::textures::{TexturePair, combined, decode};
use super::{Mapping, Surface, toon};
use crate::base::{Color, Image, Result, bail};
use crate::import::model::allowance::Allowance;
use crate::import::model::properties::Unused;
use crate::mesh::{Alpha, Glow, Material, NormalMap, SourceImage, SourceMaterial, SourceTexture};

/// Converts the materials of one file, which share their textures.
pub struct Surfaces<'a> {
    allowance: &'a Allowance,
    unused: &'a Unused,
    /// By picture, sampler, and whether alpha is kept.
    textures: FxHashMap<(*const SourceImage, String, bool), TexturePair>,
    /// By texture and scale.
    normal_maps: FxHashMap<(*const SourceTexture, u32), Arc<NormalMap>>,
}

/// A material's color while it is worked out.
struct Paint<'s> {
    source: &'s SourceMaterial,
    color: Color,
    texture: Option<&'s SourceTexture>,
    /// The texture's picture, once another has been mixed into it.
    retouched: Option<Image>,
    /// That of the first texture in use. A vertex has one point for all of them.
    mapping: Option<Mapping>,
}

fn srgb(linear: Vec3) -> Vec3 {
    Color::from_linear(linear.extend(1.0)).0.truncate()
}

impl<'s> Paint<'s> {
    fn new(source: &'s SourceMaterial, factor: Option<[f32; 4]>, texture: Option<&TextureUse>) -> Self {
        let color = Color::from_linear(factor.map_or(Vec4::ONE, Vec4::from));
        let mut paint = Self { source, color, texture: None, retouched: None, mapping: None };
        paint.texture = texture.and_then(|texture| paint.claim(texture));
        paint
    }

    /// A texture, if it could be read and lies on the surface as the others do.
    fn claim(&mut self, wanted: &TextureUse) -> Option<&'s SourceTexture> {
        let texture = self.source.textures.get(&wanted.index)?;
        (*self.mapping.get_or_insert(wanted.mapping()) == wanted.mapping()).then_some(texture)
    }
}

impl<'a> Surfaces<'a> {
    pub fn new(allowance: &'a Allowance, unused: &'a Unused) -> Self {
        Self { allowance, unused, textures: FxHashMap::default(), normal_maps: FxHashMap::default() }
    }

    pub fn convert(&mut self, source: &Arc<SourceMaterial>) -> Result<Surface> {
        let given: schema::Material = self.unused.read(&source.json, "materials")?;
        let extensions = &given.extensions;
        let mut alpha = match given.alpha_mode.as_deref() {
            None | Some("OPAQUE") => Alpha::Opaque,
            Some("MASK") => Alpha::Mask(given.alpha_cutoff.unwrap_or(0.5)),
            Some("BLEND") => Alpha::Blend,
            Some(other) => bail!("'{other}' is not an alpha mode"),
        };
        let base = &given.pbr_metallic_roughness;
        let mut paint = match &extensions.specular_glossiness {
            Some(older) => self.specular_glossiness(source, older)?,
            None => Paint::new(source, base.base_color_factor, base.base_color_texture.as_ref()),
        };
        let emission =
            Vec3::from(given.emissive_factor) * extensions.emissive_strength.emissive_strength.unwrap_or(1.0);
        // Black that glows is the older way to say unlit.
        let only_glows = extensions.toon.is_none() && paint.color.0.truncate() == Vec3::ZERO && emission != Vec3::ZERO;
        if only_glows {
            let factor = emission.extend(paint.color.alpha());
            paint = Paint::new(source, Some(factor.into()), given.emissive_texture.as_ref());
        }
        if alpha == Alpha::Opaque {
            paint.color = paint.color.with_alpha(1.0);
        }
        let is_glass = extensions.transmission.transmission_factor > 0.0;
        if is_glass {
            self.make_glass(&mut paint, &extensions.transmission, alpha)?;
            alpha = Alpha::Blend;
        }
        // MToon is marked unlit only for programs that do not know it.
        let unlit = only_glows || (extensions.unlit.is_some() && extensions.toon.is_none());
        let glow = if unlit { None } else { self.glow(&mut paint, emission, given.emissive_texture.as_ref())? };
        let normal_map =
            given.normal_texture.as_ref().filter(|_| !unlit).and_then(|map| self.normal_map(&mut paint, map));
        let textures = self.color_textures(&mut paint, alpha != Alpha::Opaque)?;
        let mut material = Material {
            texture: textures.as_ref().map(|textures| textures.whole.clone()),
            glow,
            normal_map,
            alpha,
            double_sided: given.double_sided,
            unlit,
            shine: if is_glass && extensions.transmission.transmission_texture.is_none() { GLASS_SHINE } else { 0.0 },
            source: Some(source.clone()),
            ..Material::colored(paint.color)
        };
        if let Some(given) = &extensions.toon {
            let shade_ratio = self.shade_ratio(&paint, given, &material)?;
            toon::apply(&mut material, given, shade_ratio);
        }
        let solid = (alpha != Alpha::Opaque).then(|| Material {
            texture: textures.map(|textures| textures.solid),
            alpha: Alpha::Opaque,
            ..material.clone()
        });
        Ok(Surface { material, solid, mapping: paint.mapping.unwrap_or_default() })
    }

    fn specular_glossiness<'s>(&self, source: &'s SourceMaterial, given: &SpecularGlossiness) -> Result<Paint<'s>> {
        let mut paint = Paint::new(source, given.diffuse_factor, given.diffuse_texture.as_ref());
        let diffuse = paint.color.0.truncate();
        let specular = srgb(given.specular_factor.map_or(Vec3::ONE, Vec3::from));
        let color = match self.extra_map(&mut paint, given.specular_glossiness_texture.as_ref(), "specularGlossiness") {
            Some(map) => {
                let mix = |own: Vec4, reflected: Vec4| {
                    with_metal(own.truncate() * diffuse, reflected.truncate() * specular).extend(own.w)
                };
                self.retouch(&mut paint, map, mix)?;
                Vec3::ONE
            }
            None => with_metal(diffuse, specular),
        };
        paint.color = Color(color.extend(paint.color.alpha()));
        Ok(paint)
    }

    /// A shade with a picture of its own is drawn with the lit one, darkened to the same mean.
    fn shade_ratio(&mut self, paint: &Paint, given: &Toon, material: &Material) -> Result<Vec3> {
        let shade = given.shade_multiply_texture.as_ref().and_then(|map| paint.source.textures.get(&map.index));
        let is_own = |shade: &&Arc<SourceTexture>| {
            paint.texture.is_none_or(|lit| !Arc::ptr_eq(&lit.images[0].1, &shade.images[0].1))
        };
        let Some(shade) = shade.filter(is_own) else { return Ok(Vec3::ONE) };
        self.unused.add("materials.shadeMultiplyTexture");
        let lit = material.texture.as_deref().map_or(Vec3::ONE, toon::mean_color);
        Ok((toon::mean_color(&self.shared(shade, true)?.whole) / lit.max(Vec3::splat(0.01))).min(Vec3::ONE))
    }

    /// Turns transmission into alpha. `mode` says whether the material's own alpha counts too.
    fn make_glass(&self, paint: &mut Paint, given: &Transmission, mode: Alpha) -> Result<()> {
        let color = paint.color.0.truncate();
        let own_alpha = |texel: Vec4| if mode == Alpha::Opaque { 1.0 } else { texel.w };
        if let Some(map) = self.extra_map(paint, given.transmission_texture.as_ref(), "transmission") {
            let mix = |own: Vec4, through: Vec4| {
                own.with_w(own_alpha(own) * glass_alpha(own.truncate() * color, given.transmission_factor * through.x))
            };
            return self.retouch(paint, map, mix);
        }
        paint.color.0.w *= glass_alpha(color, given.transmission_factor);
        match paint.texture {
            Some(own) if mode == Alpha::Opaque => self.retouch(paint, own, |own, _| own.with_w(1.0)),
            _ => Ok(()),
        }
    }

    /// With a map that cannot be used there is no glow, since the factor alone would light up the whole surface.
    fn glow(&mut self, paint: &mut Paint, emission: Vec3, map: Option<&TextureUse>) -> Result<Option<Glow>> {
        if emission.max_element() <= 0.0 {
            return Ok(None);
        }
        let texture = match self.extra_map(paint, map, "emissive") {
            Some(texture) => Some(self.shared(texture, false)?.solid),
            None if map.is_some() => return Ok(None),
            None => None,
        };
        // Scaled rather than clipped, so that a strong glow keeps its hue.
        let color = srgb(emission / emission.max_element().max(1.0));
        Ok(Some(Glow { color: Color(color.extend(1.0)), texture }))
    }

    fn normal_map(&mut self, paint: &mut Paint, map: &TextureUse) -> Option<Arc<NormalMap>> {
        self.extra_map(paint, Some(map), "normal")?;
        let source = paint.source.textures.get(&map.index)?.clone();
        let scale = map.scale.unwrap_or(1.0);
        let known = self.normal_maps.entry((Arc::as_ptr(&source), scale.to_bits()));
        let decode = move || {
            Some(TexturePair::new(decode(&source.images[0].1, &Allowance::default()).ok()?, &source, false).solid)
        };
        Some(known.or_insert_with(|| Arc::new(NormalMap { texture: LazyLock::new(Box::new(decode)), scale })).clone())
    }

    fn extra_map<'s>(&self, paint: &mut Paint<'s>, map: Option<&TextureUse>, kind: &str) -> Option<&'s SourceTexture> {
        let texture = paint.claim(map?);
        if texture.is_none() {
            self.unused.add(format!("materials.{kind}Texture"));
        }
        texture
    }

    fn retouch<'s>(
        &self,
        paint: &mut Paint<'s>,
        map: &'s SourceTexture,
        mix: impl Fn(Vec4, Vec4) -> Vec4,
    ) -> Result<()> {
        let own = match paint.retouched.take() {
            Some(picture) => Some(picture),
            None => paint.texture.map(|texture| self.picture(texture)).transpose()?,
        };
        paint.retouched = Some(combined(own, &self.picture(map)?, mix));
        paint.texture.get_or_insert(map);
        Ok(())
    }

    fn color_textures(&mut self, paint: &mut Paint, keeps_alpha: bool) -> Result<Option<TexturePair>> {
        let Some(texture) = paint.texture else { return Ok(None) };
        match paint.retouched.take() {
            Some(picture) => Ok(Some(TexturePair::new(picture, texture, keeps_alpha))),
            None => self.shared(texture, keeps_alpha).map(Some),
        }
    }

    fn shared(&mut self, texture: &SourceTexture, keeps_alpha: bool) -> Result<TexturePair> {
        let key = (Arc::as_ptr(&texture.images[0].1), texture.sampler.to_string(), keeps_alpha);
        if let Some(known) = self.textures.get(&key) {
            return Ok(known.clone());
        }
        let pair = TexturePair::new(self.picture(texture)?, texture, keeps_alpha);
        self.textures.insert(key, pair.clone());
        Ok(pair)
    }

    fn picture(&self, texture: &SourceTexture) -> Result<Image> {
        decode(&texture.images[0].1, self.allowance)
    }
}

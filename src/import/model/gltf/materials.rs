//! Materials and their textures.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::document::Document;
use super::schema;
use super::schema::item;
use crate::base::{Color, Result, bail};
use crate::import::picture::decode_texture;
use crate::mesh::{Alpha, Material, Texture, Wrap};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// Which of a primitive's texture coordinates a material uses, and how it moves them.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mapping {
    pub set: usize,
    pub transform: Affine2,
}

pub struct Materials<'a> {
    document: &'a Document,
    textures: FxHashMap<(usize, schema::Sampler, bool), Arc<Texture>>,
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, textures: FxHashMap::default() }
    }

    pub fn get(&mut self, index: Option<usize>) -> Result<(Material, Mapping)> {
        let Some(index) = index else { return Ok((Material::colored(Color::WHITE), Mapping::default())) };
        let source = item(&self.document.root.materials, index, "material")?;
        self.convert(source).map_err(|error| error.within(format!("material {index}")))
    }

    fn convert(&mut self, source: &schema::Material) -> Result<(Material, Mapping)> {
        let base = source.extensions.specular_glossiness.as_ref().unwrap_or(&source.pbr_metallic_roughness);
        let mut factor = base.factor.map_or(Vec4::ONE, Vec4::from);
        let mut texture = base.texture.as_ref();
        // Black that glows is the older way to say unlit.
        let only_glows = factor.truncate() == Vec3::ZERO && source.emissive_factor != [0.0; 3];
        if only_glows {
            (factor, texture) = (Vec3::from(source.emissive_factor).extend(factor.w), source.emissive_texture.as_ref());
        }
        let alpha = match source.alpha_mode.as_deref() {
            None | Some("OPAQUE") => Alpha::Opaque,
            Some("MASK") => Alpha::Mask(source.alpha_cutoff.unwrap_or(0.5)),
            Some("BLEND") => Alpha::Blend,
            Some(other) => bail!("'{other}' is not an alpha mode"),
        };
        let is_opaque = alpha == Alpha::Opaque;
        let material = Material {
            texture: texture.map(|texture| self.texture(texture.index, is_opaque)).transpose()?.flatten(),
            alpha,
            double_sided: source.double_sided,
            unlit: only_glows || source.extensions.unlit.is_some(),
            ..Material::colored(Color::from_linear(if is_opaque { factor.with_w(1.0) } else { factor }))
        };
        Ok((material, texture.map(mapping).unwrap_or_default()))
    }

    /// An opaque material ignores its texture's alpha, so that must go before colors are multiplied by it.
    fn texture(&mut self, index: usize, is_opaque: bool) -> Result<Option<Arc<Texture>>> {
        let root = &self.document.root;
        let texture = item(&root.textures, index, "texture")?;
        let Some(source) = texture.source.or(texture.extensions.webp.as_ref().and_then(|webp| webp.source)) else {
            self.document.notes.add(format!("texture {index} has no PNG, JPEG or WebP picture, and is left out"));
            return Ok(None);
        };
        let sampler = texture.sampler.map(|index| item(&root.samplers, index, "sampler")).transpose()?;
        let sampler = sampler.copied().unwrap_or_default();
        if let Some(known) = self.textures.get(&(source, sampler, is_opaque)) {
            return Ok(Some(known.clone()));
        }
        let picture = self.bytes(item(&root.images, source, "image")?).and_then(|bytes| decode_texture(&bytes));
        let mut picture = picture.map_err(|error| error.within(format!("image {source}")))?;
        self.document.spend(4 * picture.pixels.len())?;
        if is_opaque {
            picture.pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
        }
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| match code {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let texture = Arc::new(Texture::new(picture, wrap, sampler.mag_filter == NEAREST));
        self.textures.insert((source, sampler, is_opaque), texture.clone());
        Ok(Some(texture))
    }

    fn bytes(&self, image: &schema::Image) -> Result<Cow<'a, [u8]>> {
        match (image.buffer_view, &image.uri) {
            (Some(view), _) => Ok(self.document.view(view)?.0.into()),
            (None, Some(uri)) => Ok(self.document.fetch(uri)?.into()),
            (None, None) => bail!("it has neither a uri nor a buffer view"),
        }
    }
}

fn mapping(texture: &schema::TextureUse) -> Mapping {
    let moved = &texture.extensions.transform;
    let scale = moved.scale.map_or(Vec2::ONE, Vec2::from);
    // The angle is anticlockwise in a picture whose v runs down.
    let transform = Affine2::from_scale_angle_translation(scale, -moved.rotation, moved.offset.into());
    Mapping { set: moved.tex_coord.unwrap_or(texture.tex_coord), transform }
}

//! Accessors: typed arrays, strided, sparse or quantised, read with every bound checked.

use super::document::Document;
use super::schema::{Accessor, item};
use crate::base::{Result, bail};

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => bail!("{code} is not a component type"),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn bits(self, bytes: &[u8]) -> u32 {
        match self.size() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    fn float(self, bits: u32, normalized: bool) -> f32 {
        let (value, most) = match self {
            Self::I8 => (f32::from(bits as i8), 127.0),
            Self::U8 => (bits as f32, 255.0),
            Self::I16 => (f32::from(bits as i16), 32767.0),
            Self::U16 => (bits as f32, 65535.0),
            Self::U32 => (bits as f32, u32::MAX as f32),
            Self::F32 => return f32::from_bits(bits),
        };
        if normalized { (value / most).max(-1.0) } else { value }
    }
}

impl Document {
    /// The number of components in each element.
    pub fn width(&self, index: usize) -> Result<usize> {
        Ok(match item(&self.root.accessors, index, "accessor")?.kind.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            kind => bail!("accessor {index} has the type {kind}, which cannot be used here"),
        })
    }

    pub fn floats<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>> {
        let (accessor, component, elements) = self.elements::<N>(index)?;
        let floats: Vec<_> = elements
            .into_iter()
            .map(|element| element.map(|bits| component.float(bits, accessor.normalized)))
            .collect();
        match floats.iter().position(|element| element.iter().any(|value| !value.is_finite())) {
            Some(element) => bail!("accessor {index}: element {element} is not a finite number"),
            None => Ok(floats),
        }
    }

    pub fn integers<const N: usize>(&self, index: usize) -> Result<Vec<[u32; N]>> {
        let (_, component, elements) = self.elements::<N>(index)?;
        let whole = |bits| if component == Component::F32 { f32::from_bits(bits) as u32 } else { bits };
        Ok(elements.into_iter().map(|element| element.map(whole)).collect())
    }

    /// The bits of each component of each element.
    fn elements<const N: usize>(&self, index: usize) -> Result<(&Accessor, Component, Vec<[u32; N]>)> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        if self.width(index)? != N {
            bail!("accessor {index} has the type {}, where {N} components are needed", accessor.kind);
        }
        let read = || {
            let component = Component::of(accessor.component_type)?;
            self.spend(accessor.count.saturating_mul(4 * N))?;
            let mut elements = match accessor.buffer_view {
                Some(view) => self.unpack(view, accessor.byte_offset, component, accessor.count)?,
                None => vec![[0; N]; accessor.count],
            };
            if let Some(sparse) = &accessor.sparse {
                let places = &sparse.indices;
                let values = &sparse.values;
                let kind = Component::of(places.component_type)?;
                let places = self.unpack::<1>(places.buffer_view, places.byte_offset, kind, sparse.count)?;
                let values = self.unpack(values.buffer_view, values.byte_offset, component, sparse.count)?;
                for ([place], value) in places.into_iter().zip(values) {
                    let Some(element) = elements.get_mut(place as usize) else {
                        bail!("the sparse index {place} is past its {} elements", accessor.count)
                    };
                    *element = value;
                }
            }
            Ok((accessor, component, elements))
        };
        read().map_err(|error: crate::base::Error| error.within(format!("accessor {index}")))
    }

    fn unpack<const N: usize>(
        &self,
        view: usize,
        offset: usize,
        kind: Component,
        count: usize,
    ) -> Result<Vec<[u32; N]>> {
        let ((bytes, stride), size) = (self.view(view)?, N * kind.size());
        let stride = if stride == 0 { size } else { stride };
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let Some(bytes) = bytes.get(offset..).filter(|bytes| bytes.len() >= needed && stride >= size) else {
            bail!("its {count} elements do not fit in buffer view {view}");
        };
        let element =
            |index: usize| std::array::from_fn(|part| kind.bits(&bytes[index * stride + part * kind.size()..]));
        Ok((0..count).map(element).collect())
    }
}

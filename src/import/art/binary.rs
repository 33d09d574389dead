//! Reads binary data without ever going past its end.

use crate::base::{Error, Result, bail};

pub fn cut_short() -> Error {
    Error::new("it is cut short or damaged; save it again")
}

/// What is left to read.
#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(cut_short)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| cut_short())
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    /// An unsigned number of some bytes, the most significant first.
    pub fn big_endian(&mut self, bytes: usize) -> Result<usize> {
        Ok(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    pub fn little_endian(&mut self, bytes: usize) -> Result<usize> {
        Ok(self.take(bytes)?.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// The data after its big-endian length, which takes some bytes.
    pub fn section(&mut self, length_bytes: usize) -> Result<Self> {
        let length = self.big_endian(length_bytes)?;
        self.take(length).map(Self)
    }
}

/// Unpacks a zlib stream that holds exactly `length` bytes.
pub fn inflate(packed: &[u8], length: usize) -> Result<Vec<u8>> {
    /// Deflate packs no better than this.
    const BEST_RATIO: usize = 1032;
    if length / BEST_RATIO > packed.len() {
        return Err(cut_short());
    }
    let mut bytes = vec![0; length];
    if libdeflater::Decompressor::new().zlib_decompress(packed, &mut bytes) != Ok(length) {
        bail!("its compressed pixels are damaged; save it again");
    }
    Ok(bytes)
}

/// A sample of 16 bits as one of 8.
pub fn narrow(sample: u16) -> u8 {
    ((u32::from(sample) + 128) / 257) as u8
}

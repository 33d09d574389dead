//! Decodes a Photoshop file's pixels, and only those that can show.

use std::ops::Range;
use std::sync::Arc;

use glam::IVec2;

use super::document::Header;
use crate::art::Bitmap;
use crate::base::{Result, bail, limits};
use crate::import::art::binary::{Bytes, cut_short, inflate, narrow};
use crate::import::art::draft::{Packed, Window};

/// One plane of samples.
#[derive(Clone)]
pub struct Channel {
    pub file: Arc<[u8]>,
    pub header: Header,
    /// Where in the file its data is, starting with the kind of compression.
    pub place: Range<usize>,
    pub bounds: Window,
    /// Which plane of the data it is, and of how many: the merged picture keeps them all together.
    pub plane: [usize; 2],
}

impl Channel {
    /// The pixels that are unpacked to decode what lies on the canvas.
    pub fn cost(&self) -> usize {
        let is_zipped = matches!(self.file[self.place.clone()], [0, 2 | 3, ..]);
        if is_zipped { self.bounds.area() } else { self.bounds.within(self.header.window()).area() }
    }

    /// Hands over each row of a window within its bounds, from the top, with 8 bits to a sample.
    pub fn rows(&self, window: Window, mut take: impl FnMut(usize, &[u8])) -> Result<()> {
        if window.area() == 0 {
            return Ok(());
        }
        let sample_bytes = self.header.sample_bytes;
        let [width, height] = self.bounds.size();
        let row_bytes = width * sample_bytes;
        let all_rows = height * self.plane[1];
        let [left, top] = (window.low - self.bounds.low).to_array().map(|skipped| skipped as usize);
        let first = self.plane[0] * height + top;
        let rows = first..first + window.size()[1];
        let columns = left * sample_bytes..(left + window.size()[0]) * sample_bytes;
        let mut narrowed = Vec::new();
        let mut hand_over = |row: usize, samples: &[u8]| {
            if sample_bytes == 1 {
                return take(row - first, &samples[columns.clone()]);
            }
            narrowed.clear();
            narrowed
                .extend(samples[columns.clone()].as_chunks().0.iter().map(|&pair| narrow(u16::from_be_bytes(pair))));
            take(row - first, &narrowed);
        };
        let mut data = Bytes(&self.file[self.place.clone()]);
        match data.big_endian(2)? {
            0 => {
                data.take(first * row_bytes)?;
                for row in rows {
                    hand_over(row, data.take(row_bytes)?);
                }
            }
            1 => {
                let length_bytes = if self.header.is_large { 4 } else { 2 };
                let mut lengths = Bytes(data.take(all_rows * length_bytes)?);
                let mut samples = vec![0; columns.end];
                for row in 0..rows.end {
                    let packed = data.take(lengths.big_endian(length_bytes)?)?;
                    if row >= first {
                        unpack_bits(Bytes(packed), &mut samples)?;
                        hand_over(row, &samples);
                    }
                }
            }
            compression @ (2 | 3) => {
                limits::check(width * all_rows, 4 * limits::PICTURE_PIXELS, "samples in a layer")?;
                let mut samples = inflate(data.0, row_bytes * all_rows)?;
                for (row, samples) in samples.chunks_mut(row_bytes).enumerate().take(rows.end).skip(first) {
                    if compression == 3 {
                        add_up(samples, sample_bytes);
                    }
                    hand_over(row, samples);
                }
            }
            other => bail!("its pixels are compressed in an unknown way ({other}); save it again"),
        }
        Ok(())
    }

    pub fn decode(&self, window: Window) -> Result<Vec<u8>> {
        let mut values = Vec::with_capacity(window.area());
        self.rows(window, |_, row| values.extend_from_slice(row))?;
        Ok(values)
    }

    /// The part of a window in which it is not zero.
    fn extent(&self, window: Window) -> Result<Window> {
        let mut extent = Window { low: window.high, high: window.low };
        self.rows(window, |y, row| {
            // Most rows of a large layer are clear, and this form of the test is vectorized.
            if row.iter().fold(0, |any, value| any | value) != 0 {
                let ends = [row.iter().position(|&value| value != 0), row.iter().rposition(|&value| value != 0)];
                let [first, last] = ends.map(|x| window.low + IVec2::new(x.unwrap_or(0) as i32, y as i32));
                extent = Window { low: extent.low.min(first), high: extent.high.max(last + 1) };
            }
        })?;
        Ok(extent.within(window))
    }
}

/// Fills `row` from the start of a row in PackBits.
fn unpack_bits(mut packed: Bytes, mut row: &mut [u8]) -> Result<()> {
    while !row.is_empty() {
        let code = usize::from(packed.byte()?);
        let count = match code {
            0..128 => code + 1,
            128 => continue,
            _ => 257 - code,
        };
        let run = row.split_off_mut(..count.min(row.len())).ok_or_else(cut_short)?;
        if code < 128 {
            run.copy_from_slice(packed.take(run.len())?);
        } else {
            run.fill(packed.byte()?);
        }
    }
    Ok(())
}

/// Undoes prediction, which stores each sample as its difference from the one before.
fn add_up(row: &mut [u8], sample_bytes: usize) {
    let mut sum = 0u16;
    for sample in row.chunks_exact_mut(sample_bytes) {
        sum = sum.wrapping_add(sample.iter().fold(0, |number, &byte| number << 8 | u16::from(byte)));
        sample.copy_from_slice(&sum.to_be_bytes()[2 - sample_bytes..]);
    }
}

/// A picture of one gray channel or of three colors, all with the same bounds.
pub fn picture(colors: Vec<Channel>, alpha: Option<Channel>) -> Packed<Bitmap> {
    Packed::new(colors[0].cost(), move || {
        let mut window = colors[0].bounds.within(colors[0].header.window());
        // Some programs store every layer at the size of the canvas.
        if let Some(alpha) = &alpha {
            window = alpha.extent(window)?;
        }
        let mut bitmap = window.filled([0, 0, 0, 255]);
        for (index, channel) in colors.iter().enumerate().chain(alpha.iter().map(|alpha| (3, alpha))) {
            channel.rows(window, |y, row| {
                for (pixel, &value) in bitmap.image.pixels[y * row.len()..].iter_mut().zip(row) {
                    pixel[index] = value;
                }
            })?;
        }
        if colors.len() == 1 {
            bitmap.image.pixels.iter_mut().for_each(|pixel| *pixel = [pixel[0], pixel[0], pixel[0], pixel[3]]);
        }
        Ok(bitmap)
    })
}

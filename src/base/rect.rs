//! Rectangles of pixels.

use std::ops::Range;

/// `right` and `bottom` are just outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelRect {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl PixelRect {
    pub const EMPTY: Self = Self { left: usize::MAX, top: usize::MAX, right: 0, bottom: 0 };

    pub fn of_size([width, height]: [usize; 2]) -> Self {
        Self { left: 0, top: 0, right: width, bottom: height }
    }

    /// Around the places where two pictures `width` wide have pixels that pass a test.
    pub fn around<T>(width: usize, a: &[T], b: &[T], test: impl Fn(&T, &T) -> bool) -> Self {
        const CHUNK: usize = 32;
        let mut rect = Self::EMPTY;
        for (y, (a, b)) in a.chunks(width).zip(b.chunks(width)).enumerate() {
            // Without an early exit this is vectorised.
            let any = |(a, b): (&[T], &[T])| a.iter().zip(b).fold(false, |any, (a, b)| any | test(a, b));
            if any((a, b)) {
                let chunks = || a.chunks(CHUNK).zip(b.chunks(CHUNK));
                let [first, last] = [chunks().position(any), chunks().rposition(any)].map(|at| at.unwrap_or(0) * CHUNK);
                let left = (first..rect.left.min(width)).find(|&x| test(&a[x], &b[x])).unwrap_or(rect.left);
                let right = (rect.right..width.min(last + CHUNK)).rfind(|&x| test(&a[x], &b[x]));
                rect = Self { left, top: rect.top.min(y), right: right.map_or(rect.right, |x| x + 1), bottom: y + 1 };
            }
        }
        rect
    }

    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    /// No format has an empty frame.
    pub fn or_one_pixel(self) -> Self {
        if self.is_empty() { Self::of_size([1, 1]) } else { self }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        let shared = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        if shared.is_empty() { Self::EMPTY } else { shared }
    }

    pub fn width(self) -> usize {
        self.right.saturating_sub(self.left)
    }

    pub fn height(self) -> usize {
        self.bottom.saturating_sub(self.top)
    }

    /// Where each of its rows lies among the pixels of a picture `width` wide.
    pub fn rows(self, width: usize) -> impl Iterator<Item = Range<usize>> {
        (self.top..self.bottom).map(move |y| y * width + self.left..y * width + self.right)
    }
}

//! Rectangles on shelves, tallest first. Equal ones keep their order, which makes a plain grid.

use std::cmp::Reverse;

pub struct PageLayout {
    pub size: [usize; 2],
    /// The top left of each rectangle.
    pub places: Vec<[usize; 2]>,
}

impl PageLayout {
    pub fn fits(&self, limit: [usize; 2]) -> bool {
        self.size[0] <= limit[0] && self.size[1] <= limit[1]
    }
}

/// With `gap` pixels between any two, in rows no wider than `width` unless one rectangle is.
pub fn shelve(sizes: &[[usize; 2]], gap: usize, width: usize) -> PageLayout {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| Reverse(sizes[index][1]));
    let mut layout = PageLayout { size: [0; 2], places: vec![[0; 2]; sizes.len()] };
    let [mut x, mut y] = [0; 2];
    for index in order {
        let [across, down] = sizes[index];
        if x > 0 && x + across > width {
            x = 0;
            y = layout.size[1] + gap;
        }
        layout.places[index] = [x, y];
        layout.size = [layout.size[0].max(x + across), layout.size[1].max(y + down)];
        x += across + gap;
    }
    layout
}

/// About square, or else as wide as `limit` allows.
pub fn squarest(sizes: &[[usize; 2]], gap: usize, limit: [usize; 2]) -> PageLayout {
    let area: usize = sizes.iter().map(|[across, down]| (across + gap) * (down + gap)).sum();
    let widths = std::iter::successors(Some(area.isqrt()), |width| Some(width + width / 32 + 1));
    let square = |width: usize| {
        let layout = shelve(sizes, gap, width);
        layout.fits([width, width.min(limit[1])]).then_some(layout)
    };
    widths.take_while(|&width| width < limit[0]).find_map(square).unwrap_or_else(|| shelve(sizes, gap, limit[0]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rectangles_keep_their_distance_and_fill_most_of_the_page() {
        let sizes: Vec<[usize; 2]> = (0..400).map(|i| [10 + i * 37 % 50, 10 + i * 53 % 61]).collect();
        let layout = squarest(&sizes, 2, [4096; 2]);
        let boxes: Vec<_> = layout.places.iter().zip(&sizes).collect();
        for (index, (a, a_size)) in boxes.iter().enumerate() {
            assert!((0..2).all(|axis| a[axis] + a_size[axis] <= layout.size[axis]));
            for (b, b_size) in &boxes[..index] {
                assert!(
                    (0..2).any(|axis| a[axis] + a_size[axis] + 2 <= b[axis] || b[axis] + b_size[axis] + 2 <= a[axis])
                );
            }
        }
        let area: usize = sizes.iter().map(|size| (size[0] + 2) * (size[1] + 2)).sum();
        assert!(area as f64 > 0.85 * (layout.size[0] * layout.size[1]) as f64);
    }
}

//! A TrueType font made for the tests. Its Nth letter is a bar N tenths of an em high, and it has no space.

/// In the order of their codes.
pub const BAR_FONT_LETTERS: [char; 7] = ['1', '2', 'a', 'b', 'א', 'ב', '😀'];
const GLYPHS: i32 = BAR_FONT_LETTERS.len() as i32 + 1;

fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u16).to_be_bytes()).collect()
}

fn longs(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

/// A bar, and far to its right a contour of one point.
fn glyph(height: i32) -> Vec<u8> {
    let header = words(&[2, 100, 0, 600, height, 3, 4, 0]);
    [header, vec![1; 5], words(&[100, 0, 200, 0, 300]), words(&[0, height, 0, -height, 0]), vec![0]].concat()
}

/// With color, its last letter is red.
pub fn bar_font(has_color: bool) -> Vec<u8> {
    let glyphs: Vec<Vec<u8>> = (0..GLYPHS).map(|index| glyph(100 * index)).collect();
    let starts: Vec<i32> = (0..=GLYPHS).map(|index| index * glyphs[0].len() as i32 / 2).collect();
    let groups: Vec<u32> =
        (1..).zip(BAR_FONT_LETTERS).flat_map(|(glyph, letter)| [letter.into(), letter.into(), glyph]).collect();
    let letters = BAR_FONT_LETTERS.len() as u32;
    let name = words(&"Bars".bytes().map(i32::from).collect::<Vec<_>>());
    let mut tables = vec![
        (b"COLR", [words(&[0, 1]), longs(&[14, 20]), words(&[1, GLYPHS - 1, 0, 1, GLYPHS - 1, 0])].concat()),
        (b"CPAL", [words(&[0, 1, 1, 1]), longs(&[14]), words(&[0]), vec![0, 0, 255, 255]].concat()),
        (
            b"cmap",
            [
                words(&[0, 1, 3, 10]),
                longs(&[12]),
                words(&[12, 0]),
                longs(&[16 + 12 * letters, 0, letters]),
                longs(&groups),
            ]
            .concat(),
        ),
        (b"glyf", glyphs.concat()),
        (
            b"head",
            [
                longs(&[1 << 16, 0, 0, 0x5f0f_3cf5]),
                words(&[0, 1000]),
                vec![0; 16],
                words(&[0, 0, 600, 700, 0, 8, 2, 0, 0]),
            ]
            .concat(),
        ),
        (b"hhea", [longs(&[1 << 16]), words(&[800, -200, 0, 700, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, GLYPHS])].concat()),
        (b"hmtx", words(&[700, 100]).repeat(GLYPHS as usize)),
        (b"loca", words(&starts)),
        (b"maxp", [longs(&[1 << 16]), words(&[GLYPHS, 5, 2, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0])].concat()),
        (b"name", [words(&[0, 2, 30, 3, 1, 0x409, 1, 8, 0, 3, 1, 0x409, 6, 8, 0]), name].concat()),
    ];
    tables.drain(..if has_color { 0 } else { 2 });
    let mut directory = [longs(&[1 << 16]), words(&[tables.len() as i32, 0, 0, 0])].concat();
    let mut body = Vec::new();
    for (tag, table) in &tables {
        directory.extend(
            [&tag[..], &longs(&[0, (12 + 16 * tables.len() + body.len()) as u32, table.len() as u32])].concat(),
        );
        body.extend(table);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    [directory, body].concat()
}

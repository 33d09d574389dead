//! Text: its fonts, its order, its fit and its motion. The test font draws each letter as a bar of its own height.

use crate::font_support::{BAR_FONT_LETTERS, bar_font};
use crate::support::*;

const VIEW: &str = "size = 400, camera = { view = 'front', target = { 0, 0, 0 }, height = 4 }";

/// On Linux, as on a machine with no fonts but those in the folder `system`.
fn render(folder: &Folder, more: &[&str]) -> std::process::Output {
    folder.write("fonts.conf", format!("<fontconfig><dir>{}</dir></fontconfig>", folder.path("system").display()));
    folder
        .command(&["render", "main.lua", "-o", "a.png"])
        .args(more)
        .env("FONTCONFIG_FILE", "fonts.conf")
        .output()
        .unwrap()
}

/// The height of each bar from left to right, in tenths of an em, with its color.
fn bars(text: &str, fields: &str, time: f64) -> Vec<(usize, [u8; 4])> {
    let fields = format!("font = 'bars.ttf', size = 0.5, outline = false, {fields}");
    let folder = Folder::with_script(&format!("shot {{ {VIEW}, duration = 2, text {{ {text}, {fields} }} }}"));
    folder.write("bars.ttf", bar_font(true));
    let output = render(&folder, &["--at", &time.to_string()]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let picture = folder.picture("a.png");
    let column = |x: u32| (0..400).map(|y| picture[(x, y)].0).filter(|pixel| pixel[3] >= 128).collect::<Vec<_>>();
    let columns: Vec<_> = (0..400).map(column).collect();
    let bars = columns.split(Vec::is_empty).filter(|bar| !bar.is_empty()).map(|bar| &bar[bar.len() / 2]);
    bars.map(|middle| ((middle.len() + 2) / 5, middle[middle.len() / 2])).collect()
}

fn heights(text: &str, fields: &str, time: f64) -> Vec<usize> {
    bars(text, fields, time).into_iter().map(|bar| bar.0).collect()
}

#[test]
fn hebrew_runs_from_right_to_left_and_latin_and_digits_within_it_do_not() {
    assert_eq!(BAR_FONT_LETTERS[..6], ['1', '2', 'a', 'b', 'א', 'ב']);
    assert_eq!(heights("'ab אב'", "", 0.0), [3, 4, 6, 5]);
    assert_eq!(heights("'אב ab 12'", "", 0.0), [3, 4, 1, 2, 6, 5]);
    assert_eq!(heights("'א12ב'", "", 0.0), [6, 1, 2, 5]);
}

#[test]
fn a_font_with_no_space_and_with_anchor_points_leaves_no_dot() {
    assert_eq!(heights("'a b'", "outline = 'white'", 0.0).len(), 2);
}

#[test]
fn an_emoji_has_the_colors_of_its_font() {
    assert_eq!(bars("'a😀'", "color = 'blue'", 0.0), [(3, [0, 0, 255, 255]), (7, [255, 0, 0, 255])]);
}

fn width(text: &str) -> f64 {
    let [low, high] = sample(&format!("shot {{ text {{ name = 'words', {text} }} }}"), &[0.0])[0].bounds("words");
    high.x - low.x
}

#[test]
fn letters_are_kerned() {
    assert!(width("'AVAVAV'") < width("'AAAVVV'") - 0.02);
}

#[test]
fn text_fits_a_width_up_to_its_size() {
    for words in ["hi", "a much longer line"] {
        assert_near(width(&format!("'{words}', width = 2")), 2.0, 0.15);
    }
    assert_near(width("'hi', width = 2, size = 0.2"), width("'hi'"), 1e-4);
    assert_near(width("'hi', outline = 3") - width("'hi', outline = 1"), 4.0 * 0.085 * 0.2, 0.005);
}

#[test]
fn an_arc_of_half_a_turn_is_as_wide_as_its_circle() {
    let line = "'mmmmmmmmmmmmmmmmmmmmmmmmmmmmmm', outline = false";
    // The letters stand outside the circle of their baseline, by about half an em.
    assert_near(width(&format!("{line}, arc = 180")), 2.0 * width(line) / std::f64::consts::PI + 0.22, 0.06);
}

#[test]
fn keyed_words_take_turns() {
    let words = "{ { 0.5, 'a' }, { 1, 'bb' }, { 1.5, 'a' } }";
    assert_eq!([0.2, 0.7, 1.2, 1.7].map(|time| heights(words, "", time)), [vec![], vec![3], vec![4, 4], vec![3]]);
}

#[test]
fn letters_pop_up_in_the_order_of_reading() {
    assert_eq!(heights("'bbbbbbba'", "letters = 'pop'", 0.0), [0; 0]);
    assert_eq!(heights("'abbbbbbb'", "letters = 'pop'", 0.23)[0], 3);
    assert_eq!(heights("'אבבבבבבב'", "letters = 'pop'", 0.23).last(), Some(&5));
    assert!(heights("'abbbbbbb'", "letters = 'pop'", 0.23).len() < 6);
    assert_eq!(heights("'abb'", "letters = 'pop'", 1.0), [3, 4, 4]);
}

#[test]
fn a_wave_of_letters_closes_its_loop_in_a_shot_of_any_length() {
    let samples = sample("shot { duration = 1.7, text { 'wave', letters = 'wave' } }", &[0.0, 0.2, 1.7]);
    let heights: Vec<f64> = samples.iter().map(|sample| sample.at("text.letter_2").y).collect();
    assert_near(heights[2], heights[0], 1e-5);
    assert!((heights[1] - heights[0]).abs() > 0.01);
}

#[test]
fn a_caption_stays_at_the_bottom_whatever_the_camera_does() {
    let folder = Folder::with_script(
        "shot { size = { 300, 200 }, style = 'flat', camera = { yaw = { { 0, 0 }, { 1, 90 } } }, prop { shape = box { size = 9, color = 'red' } } }",
    );
    let white = |time: &str| {
        folder.ok(&["render", "main.lua", "--caption", "gg wp", "--at", time, "-o", "a.png"]);
        let picture = folder.picture("a.png");
        picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [255; 4]).map(|(x, y, _)| (x, y)).collect::<Vec<_>>()
    };
    let [first, later] = ["0", "0.6"].map(white);
    assert!(first.len() > 300 && first.len().abs_diff(later.len()) < 30);
    assert!(first.iter().chain(&later).all(|&(x, y)| y > 140 && (50..250).contains(&x)));
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_letter_comes_from_the_system_with_a_note_or_is_an_error() {
    let folder = Folder::with_script("shot { text { 'hi אב' } }");
    let said = || String::from_utf8(render(&folder, &[]).stderr).unwrap();
    assert_says(&said(), &["error", "main.lua:1", "U+05D0", "font = "]);
    folder.write("system/bars.ttf", bar_font(false));
    assert_says(&said(), &["note", "'א'", "this machine's font Bars"]);
    folder.write("main.lua", "shot { text { 'hi 😎' } }");
    assert_says(&said(), &["note", "no font with color emoji"]);
}

#[test]
fn a_file_that_is_no_font_is_an_error() {
    let folder = Folder::with_script("shot { text { 'hi', font = { 'a.woff2' } } }");
    folder.write("a.woff2", "wOF2 and so on");
    assert_says(&folder.fails(&["info", "main.lua"]), &["main.lua:1", "font", "web font"]);
}

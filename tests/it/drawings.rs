//! Puppets made of pictures, and text.

use std::io::Write;

use image::RgbaImage;

use crate::support::*;

/// A pixel of a 300-pixel drawing is a pixel of the picture.
const PLAN: &str = "size = 300, camera = { target = { 0, 0, 0 }, height = 1 }";
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn png(picture: &RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn block(color: [u8; 4], [left, top, right, bottom]: [u32; 4]) -> Vec<u8> {
    png(&RgbaImage::from_fn(300, 300, |x, y| {
        if (left..right).contains(&x) && (top..bottom).contains(&y) { color.into() } else { [0; 4].into() }
    }))
}

/// The same two layers, a red body behind a blue arm, in each form that an artist might bring.
fn art() -> Folder {
    let (folder, body, arm) = (Folder::new(), block(RED, [100, 100, 200, 200]), block(BLUE, [150, 140, 250, 160]));
    folder.write("layers/2 body.png", &body);
    folder.write("layers/10 arm.png", &arm);
    let groups = r#"<g id="body"><rect x="100" y="100" width="100" height="100" fill="red"/></g><g id="arm"><rect x="150" y="140" width="100" height="20" fill="blue"/></g>"#;
    folder.write("art.svg", format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 300">{groups}</svg>"#));
    let stack = r#"<image w="300" h="300"><stack><layer name="arm" src="a.png"/><layer name="body" src="b.png"/></stack></image>"#;
    let mut archive = zip::ZipWriter::new(std::fs::File::create(folder.path("art.ora")).unwrap());
    for (name, bytes) in [("stack.xml", stack.as_bytes()), ("a.png", &arm), ("b.png", &body)] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap();
    folder
}

fn draw(folder: &Folder, source: &str, options: &str, tracks: &str) -> RgbaImage {
    let joints = "joints = { { 'body', pivot = { 150, 150 } }, { 'arm', parent = 'body', pivot = { 150, 150 } }, { 'hand', parent = 'arm', pivot = { 200, 150 } } }";
    let figure = format!("drawing {{ '{source}', origin = {{ 150, 150 }}, {joints}, {options} }}");
    folder.write(
        "main.lua",
        format!("shot {{ {PLAN}, actor {{ figure = {figure}, play = clip {{ tracks = {{ {tracks} }} }} }} }}"),
    );
    folder.ok(&["render", "main.lua", "-o", "still.png"]);
    folder.picture("still.png")
}

#[test]
fn a_picture_is_shown_exactly_as_drawn() {
    let folder = Folder::new();
    let drawn = RgbaImage::from_fn(300, 300, |x, y| [x as u8, y as u8, (x * y) as u8, 255].into());
    folder.write("art.png", png(&drawn));
    assert!(draw(&folder, "art.png", "", "") == drawn);
}

#[test]
fn layers_turn_on_their_pivots_in_every_format() {
    let folder = art();
    for source in ["layers", "art.svg", "art.ora"] {
        let picture = draw(&folder, source, "", "arm = { rz = 90 }");
        assert_eq!(
            [picture[(150, 60)].0, picture[(150, 120)].0, picture[(180, 150)].0, picture[(240, 150)].0],
            [BLUE, BLUE, RED, [0; 4]],
            "{source}"
        );
    }
}

#[test]
fn order_tint_stretch_and_bend() {
    let folder = art();
    assert_eq!(
        draw(&folder, "layers", "layers = { arm = { order = 0 }, body = { tint = '#800000' } }", "")[(180, 150)].0,
        [128, 0, 0, 255]
    );
    let pulled = |options| draw(&folder, "layers", options, "hand = { x = 20 / 300 }")[(280, 150)].0;
    assert_eq!([pulled(""), pulled("layers = { arm = { stretch = true } }")], [[0; 4], BLUE]);
    let bent = draw(&folder, "layers", "layers = { arm = { bend = { 'arm', 'hand' } } }", "hand = { rz = 90 }");
    assert_eq!([bent[(160, 150)].0, bent[(203, 105)].0, bent[(240, 150)].0], [BLUE, BLUE, [0; 4]]);
}

#[test]
fn a_dial_swaps_one_layer_for_another() {
    let folder = art();
    let with = |tracks| draw(&folder, "layers", "layers = { body = { swap = { waving = 'arm' } } }", tracks);
    let [usual, swapped] =
        ["", "face = 'waving'"].map(|tracks| [with(tracks)[(110, 110)].0, with(tracks)[(240, 150)].0]);
    assert_eq!([usual, swapped], [[RED, [0; 4]], [[0; 4], BLUE]]);
}

#[test]
fn layers_of_different_sizes_are_refused() {
    let folder = art();
    folder.write("layers/11 hat.png", png(&RgbaImage::new(10, 10)));
    folder.write("main.lua", "import 'layers'");
    assert_says(&folder.fails(&["info", "main.lua"]), &["main.lua:1:", "hat.png is 10x10", "300x300"]);
}

#[test]
fn a_caption_has_its_color_and_a_missing_letter_is_named() {
    let picture = still("shot { size = { 300, 100 }, text { 'Hello', color = 'red', outline = 'blue' } }", &[]);
    assert!([RED, BLUE].iter().all(|color| picture.pixels().filter(|pixel| pixel.0 == *color).count() > 1000));
    assert_says(&error_of("text { '\u{10fffd}' }"), &["main.lua:1:", "(U+10FFFD)"]);
}

#[test]
fn pivots_are_in_the_units_of_the_view_box_whatever_the_printed_size() {
    for size in ["", r#"width="100mm" height="50mm""#] {
        let script = format!(
            r#"local svg = '<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 100 50"><rect width="100" height="50"/></svg>'
            shot {{ actor {{ name = 'a', figure = drawing {{ svg = svg, joints = {{ {{ 'corner', pivot = {{ 100, 0 }} }} }} }} }} }}"#
        );
        let sample = &sample(&script, &[0.0])[0];
        assert_at(sample.at("a.corner"), [1.0, 1.0, 0.0], 1e-4);
        assert_at(sample.bounds("a")[1], [1.0, 1.0, 0.0], 0.05);
    }
}

#[test]
fn a_script_places_a_folder_of_trimmed_parts() {
    let folder = Folder::new();
    folder.write("parts/1 body.png", png(&RgbaImage::from_pixel(40, 60, RED.into())));
    folder.write("parts/2 head.png", png(&RgbaImage::from_pixel(20, 20, BLUE.into())));
    let layers = "{ body = { at = { 0, 20 } }, head = { at = { 10, 0 } } }";
    folder.write(
        "main.lua",
        format!("shot {{ camera = 'canvas', actor {{ figure = drawing {{ 'parts', layers = {layers} }} }} }}"),
    );
    folder.ok(&["render", "main.lua", "-o", "still.png"]);
    let wanted = RgbaImage::from_fn(40, 80, |x, y| match (x, y) {
        (_, 20..) => RED.into(),
        (10..30, _) => BLUE.into(),
        _ => [0; 4].into(),
    });
    assert!(folder.picture("still.png") == wanted);
}

//! Krita and OpenRaster files.

use crate::art_support::*;
use crate::support::assert_says;

/// One tile at the origin, whose first square is `pixel` and whose other bytes are zero.
fn tile(pixel: &[u8], is_packed: bool) -> Vec<u8> {
    let byte = |index: usize, byte: u8| if index % 64 < 8 { byte } else { 0 };
    let data: Vec<u8> = if is_packed {
        let planes = pixel.iter().flat_map(|&own| (0..4096).map(move |index| byte(index, own)));
        lzf::compress(&planes.collect::<Vec<_>>()).unwrap()
    } else {
        (0..4096).flat_map(|index| pixel.iter().map(move |&own| byte(index, own))).collect()
    };
    let header = format!("VERSION 2\nTILEWIDTH 64\nTILEHEIGHT 64\nPIXELSIZE {}\nDATA 1\n", pixel.len());
    [format!("{header}0,0,LZF,{}\n", data.len() + 1).into(), vec![is_packed.into()], data].concat()
}

/// A file of four squares. `layers` is XML, with the front layer first.
fn krita_entries(image: &str, layers: &str) -> Entries {
    let document =
        format!("<DOC><IMAGE name='c' width='32' height='8' {image}><layers>{layers}</layers></IMAGE></DOC>");
    let vector = "<svg xmlns='http://www.w3.org/2000/svg' width='4pt' height='1pt' viewBox='0 0 4 1'>
        <rect x='3' width='1' height='1' fill='blue'/></svg>";
    let empty = b"VERSION 2\nTILEWIDTH 64\nTILEHEIGHT 64\nPIXELSIZE 4\nDATA 0\n";
    let files = [
        ("red", tile(&[0, 0, 255, 255], true)),
        ("gray", tile(&GRAY, false)),
        ("deep", tile(&[0, 0, 200, 200, 255, 255, 255, 255], true)),
        ("ink", tile(&[128, 255], true)),
        ("deep_ink", tile(&[128, 128, 255, 255], true)),
        ("orange", empty.into()),
        ("orange.defaultpixel", vec![0, 200, 255, 255]),
        ("window.pixelselection", tile(&[255], true)),
        ("vector.shapelayer/content.svg", vector.into()),
    ];
    let files = files.into_iter().map(|(name, bytes)| (format!("c/layers/{name}"), bytes));
    [("maindoc.xml".to_owned(), document.into())].into_iter().chain(files).collect()
}

fn krita(layers: &[String]) -> Art {
    Art::new("a.kra", zipped(&krita_entries("", &layers.concat())))
}

fn paint(file: &str, square: i32, more: &str) -> String {
    format!("<layer nodetype='paintlayer' name='{file}' filename='{file}' x='{}' {more}/>\n", 8 * square)
}

fn folder(name: &str, more: &str, layers: &str) -> String {
    format!("<layer nodetype='grouplayer' name='{name}' {more}><layers>{layers}</layers></layer>\n")
}

fn masked(layer: &str) -> String {
    let masks = "<masks><mask nodetype='transparencymask' filename='window' x='8'/></masks></layer>";
    match layer.trim().strip_suffix("</layer>") {
        Some(start) => format!("{start}{masks}"),
        None => layer.replace("/>", &format!(">{masks}")),
    }
}

#[cfg_attr(not(unix), expect(dead_code))]
pub fn krita_specimen() -> Entries {
    let shade = paint("gray", 1, "compositeop='multiply' channelflags='1110' opacity='200'");
    let layers = masked(&folder("head", "passthrough='1'", &(shade + &paint("red", 1, "y='0'"))));
    krita_entries("", &(layers + &paint("orange", 0, "")))
}

#[test]
fn krita_color_spaces_offsets_and_vectors() {
    let art = krita(&[
        "<layer nodetype='shapelayer' name='vector' filename='vector'/>".to_owned(),
        paint("deep", 0, "colorspacename='RGBA16'"),
        paint("ink", 1, "colorspacename='GRAYA'"),
        paint("deep_ink", 2, "colorspacename='GRAYAU16'"),
    ]);
    assert_squares(&art.canvas(), &[ORANGE, GRAY, GRAY, BLUE]);

    // Half as much light is 188 in sRGB.
    let linear =
        krita_entries("colorspacename='GRAYAU16' profile='Gray-D50-elle-V2-g10.icc'", &paint("deep_ink", 0, ""));
    assert_squares(&Art::new("a.kra", zipped(&linear)).canvas(), &[[188, 188, 188, 255]]);
}

#[test]
fn krita_groups_and_inherited_alpha() {
    let shade = |square| paint("gray", square, "compositeop='multiply'");
    let inherits = |square| paint("gray", square, "channelflags='1110'");
    let art = krita(&[
        folder("open", "passthrough='1'", &shade(0)),
        folder("closed", "", &shade(1)),
        folder("clipped", "", &[inherits(2), inherits(3), paint("red", 2, "")].concat()),
        paint("red", 3, "visible='0'"),
        paint("orange", 0, ""),
    ]);
    assert_squares(&art.canvas(), &[BROWN, GRAY, GRAY, ORANGE]);
    art.assert_has(&["open/gray", "clipped/red"]);
}

#[test]
fn krita_masks_and_erasers() {
    let orange = paint("orange", 0, "");
    for layer in [masked(&orange), masked(&folder("all", "", &orange))] {
        assert_squares(&krita(&[layer]).canvas(), &[CLEAR, ORANGE, CLEAR]);
    }
    assert_squares(&krita(&[paint("red", 1, "compositeop='erase'"), orange]).canvas(), &[ORANGE, CLEAR, ORANGE]);
}

#[test]
fn krita_clones() {
    let clone = "<layer nodetype='clonelayer' name='twin' clonefromuuid='1' x='16'/>".to_owned();
    let art = krita(&[clone.clone(), folder("eye", "uuid='1'", &paint("red", 1, ""))]);
    assert_squares(&art.canvas(), &[CLEAR, RED, CLEAR, RED]);
    assert_says(&krita(&[folder("circle", "uuid='1'", &clone)]).error(), &["clones", "limit"]);
}

#[test]
fn krita_names_what_it_leaves_out() {
    let blur = "<layer nodetype='adjustmentlayer' name='blur'/>".to_owned();
    let notes = krita(&[blur, paint("red", 0, "compositeop='dissolve'")]).notes();
    assert_says(&notes, &["filter layers are not drawn ('blur')", "dissolve is drawn as normal ('red')"]);
    assert_says(&krita(&[paint("red", 0, "colorspacename='CMYK'")]).error(), &["'red'", "CMYK", "Convert Image"]);
    assert_says(&Art::new("a.kra", "no zip").error(), &["not a valid Krita file"]);
}

fn open_raster_entries(stack: &str) -> Entries {
    vec![
        ("stack.xml".to_owned(), format!("<image w='32' h='8'><stack name='root'>{stack}</stack></image>").into()),
        ("red".to_owned(), png(8, 8, RED)),
        ("gray".to_owned(), png(16, 8, GRAY)),
        ("orange".to_owned(), png(40, 8, ORANGE)),
    ]
}

fn open_raster(stack: &str) -> Art {
    Art::new("a.ora", zipped(&open_raster_entries(stack)))
}

const STACKS: &str = "
    <stack name='open' isolation='auto'><layer src='gray' x='-8' composite-op='svg:multiply'/></stack>
    <stack name='faint' opacity='0.5'><layer src='red' x='16'/><layer src='red' x='16' y='0'/></stack>
    <stack name='closed'><layer src='gray' x='8' composite-op='svg:multiply'/></stack>
    <stack name='sketch' visibility='hidden'><layer src='red' x='24'/></stack>
    <layer src='orange' name='skin'/>";

#[cfg_attr(not(unix), expect(dead_code))]
pub fn open_raster_specimen() -> Entries {
    open_raster_entries(STACKS)
}

#[test]
fn open_raster_stacks() {
    let art = open_raster(STACKS);
    assert_eq!(art.canvas().dimensions(), (32, 8));
    assert_squares(&art.canvas(), &[BROWN, GRAY, [191, 64, 64, 255], ORANGE]);
    art.assert_has(&["skin", "open/gray", "sketch/red"]);
}

#[test]
fn open_raster_operators() {
    // Red covers the second square, and gray the second and third.
    for (operator, wanted) in [
        ("src-atop", [GRAY, CLEAR]),
        ("dst-atop", [RED, GRAY]),
        ("dst-in", [RED, CLEAR]),
        ("dst-out", [CLEAR, CLEAR]),
        ("plus", [[255, 128, 128, 255], GRAY]),
        ("color-burn", [RED, GRAY]),
    ] {
        let art =
            open_raster(&format!("<layer src='gray' x='8' composite-op='svg:{operator}'/><layer src='red' x='8'/>"));
        assert_squares(&art.canvas(), &[CLEAR, wanted[0], wanted[1]]);
    }
    assert_says(&open_raster("<layer src='red' composite-op='svg:odd'/>").notes(), &["svg:odd", "'red'"]);
}

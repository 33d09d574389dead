//! Files as other programs and systems save them give what the clean file gives.

use image::{DynamicImage, ImageFormat, RgbaImage};

use crate::gltf_support::Gltf;
use crate::support::*;

/// A text that Windows-1252 can hold, in each of the forms that editors save.
fn savings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = text.replace('\n', "\r\n");
    let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    vec![
        ("a byte-order mark", format!("\u{feff}{text}").into()),
        ("CRLF", windows.clone().into()),
        ("CR", text.replace('\n', "\r").into()),
        ("UTF-16LE", wide(&format!("\u{feff}{windows}"), u16::to_le_bytes)),
        ("UTF-16BE", wide(&format!("\u{feff}{text}"), u16::to_be_bytes)),
        ("a closing NUL", format!("{text}\0\0").into()),
        ("a closing Ctrl-Z", format!("{windows}\x1a\r\n").into()),
        ("a Ctrl-Z after UTF-16", [wide(&format!("\u{feff}{text}"), u16::to_le_bytes), vec![0x1a]].concat()),
        ("UTF-16LE with no mark", wide(text, u16::to_le_bytes)),
        ("Windows-1252", windows.chars().map(|letter| u8::try_from(letter).unwrap()).collect()),
    ]
}

#[test]
fn every_text_format_reads_alike_in_any_encoding_and_case() {
    let kept = |name: &str| std::fs::read_to_string(project_file(name)).unwrap();
    let mut model = Gltf::triangle();
    model.json["nodes"][0]["name"] = "tête".into();
    model.animate("translation", "LINEAR", &[0.0, 1.0], "VEC3", &[0.0, 0.0, 0.0, 1.0, 2.0, 3.0]);
    let humanoid = "figure = require 'limber.humanoid' {}";
    for (name, text, actor) in [
        ("a.lua", "-- Café\nshot { prop { name = 'crème', shape = box { size = 1 } } }".to_owned(), None),
        ("a.bvh", kept("examples/art/strut.bvh").replace("crown", "crâne"), None),
        ("a.json", format!("{:#}", crate::skeleton_sheet::lengths()), None),
        ("a.gltf", model.text("a.bin"), None),
        ("a.svg", kept("stdlib/templates/drawing/blob.svg"), Some("figure = import 'NAME'".to_owned())),
        ("a.take.json", kept("tests/stored/v1/wave.take.json"), Some(format!("{humanoid}, play = import 'NAME'"))),
    ] {
        let read = |name: &str, bytes: &[u8]| {
            let (folder, name) = (Folder::new(), format!("mes modèles 模型/{name}"));
            folder.write("mes modèles 模型/a.bin", &model.binary);
            folder.write(&name, bytes);
            let actor = actor.as_ref().map(|actor| actor.replace("NAME", &name));
            folder.write("main.lua", format!("shot {{ actor {{ {} }} }}", actor.as_deref().unwrap_or_default()));
            folder.ok(&["sample", if actor.is_some() { "main.lua" } else { &name }, "--at", "0.3"])
        };
        let clean = read(name, text.as_bytes());
        assert_eq!(read(&format!("a{}", name[1..].to_uppercase()), text.as_bytes()), clean, "{name} in upper case");
        for (form, bytes) in savings(&text) {
            assert_eq!(read(name, &bytes), clean, "{name} with {form}");
        }
    }
}

#[test]
fn what_cannot_be_known_is_said() {
    let folder = Folder::new();
    folder.write("a.lua", b"shot { name = '\xcf\xf0\xe8' }");
    assert_says(&String::from_utf8_lossy(&folder.run(&["info", "a.lua"]).stderr), &["Windows-1252", "UTF-8"]);
    folder.write(
        "a.lua",
        "\u{feff}shot {}".chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect::<Vec<_>>(),
    );
    assert_says(&folder.fails(&["info", "a.lua"]), &["UTF-32"]);
    folder.write("a.lua", r#"import "art\arm.png""#);
    assert_says(&folder.fails(&["info", "a.lua"]), &["backslash"]);
    folder.write("my art.png", "");
    folder.write("a.lua", "import 'my%20art.png'");
    assert_says(&folder.fails(&["info", "a.lua"]), &["did you mean 'my art.png'"]);
}

#[test]
fn asset_paths_may_have_backslashes_and_escapes() {
    let (folder, model) = (Folder::new(), Gltf::triangle());
    folder.write("my data/é.bin", &model.binary);
    folder.write("my data/100%25.bin", &model.binary);
    folder.write("main.lua", r"shot { actor { name = 'm', figure = import [[.\m.gltf]] } }");
    for uri in ["my data/é.bin", "my%20data/%C3%A9.bin", r"my data\é.bin", r".\my%20data%5Cé.bin", "my data/100%25.bin"]
    {
        folder.write("m.gltf", model.text(uri));
        assert_at(folder.sample(&["main.lua"], &[0.0])[0].bounds("m")[1], [1.0, 1.0, 0.0], 1e-6);
    }
}

#[test]
fn every_kind_of_picture_shows_the_same() {
    let (folder, level) = (Folder::new(), |x: u32, y: u32| (x / 8 * 60 + y / 8 * 15) as u8);
    let grey =
        DynamicImage::from(RgbaImage::from_fn(32, 32, |x, y| [level(x, y), level(x, y), level(x, y), 255].into()));
    let kinds: [(&str, DynamicImage, ImageFormat); 8] = [
        ("rgb.PNG", grey.to_rgb8().into(), ImageFormat::Png),
        ("grey.png", grey.to_luma8().into(), ImageFormat::Png),
        ("grey_alpha.png", grey.to_luma_alpha8().into(), ImageFormat::Png),
        ("grey_16.png", grey.to_luma16().into(), ImageFormat::Png),
        ("rgba_16.png", grey.to_rgba16().into(), ImageFormat::Png),
        ("photo.JPG", grey.to_rgb8().into(), ImageFormat::Jpeg),
        ("misnamed.png", grey.to_luma8().into(), ImageFormat::Jpeg),
        ("lossless.webp", grey.clone(), ImageFormat::WebP),
    ];
    kinds.iter().for_each(|(name, picture, format)| picture.save_with_format(folder.path(name), *format).unwrap());
    let mut indexed = png::Encoder::new(std::fs::File::create(folder.path("palette.png")).unwrap(), 32, 32);
    indexed.set_color(png::ColorType::Indexed);
    indexed.set_palette((0..=255).rev().flat_map(|level| [level; 3]).collect::<Vec<u8>>());
    let indices: Vec<u8> = grey.to_luma8().iter().map(|level| 255 - level).collect();
    indexed.write_header().unwrap().write_image_data(&indices).unwrap();

    for name in kinds.iter().map(|kind| kind.0).chain(["palette.png"]) {
        let plan = "size = 32, camera = { target = { 0, 0.5, 0 }, height = 1 }";
        folder
            .write("main.lua", format!("shot {{ {plan}, actor {{ figure = drawing {{ '{name}', crisp = true }} }} }}"));
        folder.ok(&["render", "main.lua", "-o", "ça va/STILL.PNG"]);
        let shown = folder.picture("ça va/STILL.PNG");
        assert!(shown.iter().zip(grey.as_bytes()).all(|(a, b)| a.abs_diff(*b) <= 1), "{name}");
    }
}

#[test]
fn paths_may_have_spaces_and_any_script() {
    let folder = Folder::new();
    folder.write("Мои рисунки/主角 (final).PNG", std::fs::read(project_file("examples/art/hero.png")).unwrap());
    folder.write("plain.png", folder.read("Мои рисунки/主角 (final).PNG"));
    // Whole paths, which on Windows have a drive letter and backslashes.
    let [input, output] = ["Мои рисунки/主角 (final).PNG", "für Discord/ヒーロー 1.gif"]
        .map(|name| std::path::absolute(folder.path(name)).unwrap().to_str().unwrap().to_owned());
    folder.ok(&["render", &input, "--emote", "dance", "--for", "discord", "-o", &output]);
    folder.ok(&["render", "plain.png", "--emote", "dance", "--for", "discord"]);
    assert!(folder.read("für Discord/ヒーロー 1.gif") == folder.read("out/dance.gif"));
}

//! Damaged copies of sound files, for each reader: each must be accepted or refused, within a
//! cap on memory and time. `LIMBER_FUZZ=FIRST..LAST` picks other seeds. What they have found is kept in `limits.rs`.

use std::ops::Range;

use serde_json::json;

use crate::art_support::{Entries, zipped};
use crate::gltf_support::Gltf;
use crate::model_support::encoded;
use crate::support::{Folder, project_file, project_files};
use crate::vrm_support::Avatar;
use crate::{art_animated, art_psd, art_svg, art_zipped, gltf_compressed};

/// Numbers at the edges of ranges and types.
const NUMBERS: [&str; 16] = [
    "0",
    "0",
    "1",
    "2",
    "3",
    "-1",
    "0.5",
    "180",
    "1e-9",
    "1e-30",
    "65536",
    "1e9",
    "-1e9",
    "3e38",
    "4294967296",
    "18446744073709551615",
];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % count.max(1) as u64) as usize
    }

    /// One of the longest runs of bytes that pass a test, and whose first passes another.
    fn run(&mut self, bytes: &[u8], within: fn(u8) -> bool, starts: fn(&u8) -> bool) -> Range<usize> {
        let runs = bytes.chunk_by(|&a, &b| within(a) == within(b)).filter(|run| within(run[0]) && starts(&run[0]));
        let runs: Vec<&[u8]> = runs.collect();
        let chosen = runs.get(self.below(runs.len()));
        chosen.map_or(0..0, |run| {
            let start = run.as_ptr().addr() - bytes.as_ptr().addr();
            start..start + run.len()
        })
    }
}

/// Most changes keep the syntax, so that they reach what lies behind the parser.
fn damage(mut bytes: Vec<u8>, random: &mut Random) -> Vec<u8> {
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    let in_line = |byte: u8| byte != b'\n';
    for _ in 0..=random.below(3) {
        let at = random.below(bytes.len());
        let (range, new) = match random.below(16) {
            0 => (at..bytes.len(), Vec::new()),
            1 => (at..bytes.len().min(at + 1), vec![random.below(256) as u8]),
            2 => (random.run(&bytes, in_line, |_| true), Vec::new()),
            3 => (random.run(&bytes, in_line, |_| true), bytes[random.run(&bytes, in_line, |_| true)].to_vec()),
            4 | 5 => {
                let [word, other] = [(); 2].map(|()| random.run(&bytes, in_word, u8::is_ascii_alphabetic));
                (word, bytes[other].to_vec())
            }
            _ => {
                let number = random.run(&bytes, in_word, |&first| first.is_ascii_digit() || first == b'-');
                (number, NUMBERS[random.below(NUMBERS.len())].into())
            }
        };
        bytes.splice(range, new);
    }
    bytes
}

/// Overwrites words, which in binary data are lengths, indices and floats.
fn damage_words(mut bytes: Vec<u8>, random: &mut Random) -> Vec<u8> {
    let words = [0, 1, 12, u32::MAX, 0x7f7f_ffff, 0xff7f_ffff, 0x7f80_0000, 0x4e6e_6b28, 0x0080_0000];
    for _ in 0..=random.below(3) {
        let at = 4 * random.below(bytes.len() / 4);
        bytes[at..at + 4].copy_from_slice(&words[random.below(words.len())].to_le_bytes());
    }
    bytes
}

/// Overwrites a few bytes, for formats whose numbers are of all sizes and are not aligned.
fn damage_bytes(mut bytes: Vec<u8>, random: &mut Random) -> Vec<u8> {
    for _ in 0..=random.below(3) {
        let at = random.below(bytes.len());
        let value = [0, 1, 2, 3, 0x7f, 0x80, 0xff, random.below(256) as u8][random.below(8)];
        bytes[at..].iter_mut().take([1, 1, 2, 4][random.below(4)]).for_each(|byte| *byte = value);
    }
    bytes
}

/// Damages one entry of a zip, and half the time the first, which is the XML. Its checksums stay right.
fn damage_entry(mut entries: Entries, random: &mut Random) -> Vec<u8> {
    let index = random.below(2) * random.below(entries.len());
    entries[index].1 = damage(entries[index].1.clone(), random);
    zipped(&entries)
}

/// Writes what `make` gives as `name`, and runs each of the commands in turn on `file`.
fn fuzz(folder: &Folder, name: &str, file: &str, make: impl Fn(&mut Random) -> Vec<u8>) {
    let commands = [
        "render --size 24 -o {shot}.png",
        "sample --at 0.3",
        "export -o {shot}.glb --duration 0.2",
        "check --duration 0.2",
    ];
    let seeds = std::env::var("LIMBER_FUZZ").unwrap_or("0..40".to_owned());
    let (first, last) = seeds.split_once("..").expect("LIMBER_FUZZ=FIRST..LAST");
    let (mut faults, mut accepted) = (Vec::new(), 0);
    for seed in first.parse().unwrap()..last.parse().unwrap() {
        let (bytes, command) = (make(&mut Random(seed)), commands[seed as usize % commands.len()]);
        folder.write(name, &bytes);
        let output = folder.run_capped(&command.split(' ').chain([file]).collect::<Vec<_>>());
        let said = String::from_utf8_lossy(&output.stderr);
        accepted += usize::from(output.status.success());
        if !matches!(output.status.code(), Some(0 | 1)) || said.contains("panicked") {
            let kept = format!("{}/{seed}-{name}", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&kept, bytes).unwrap();
            faults.push(format!("{kept}: {command}: {}: {:.300}", output.status, said.trim()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(accepted > 0, "no damaged {name} got past the parser");
}

fn read(name: &str) -> Vec<u8> {
    std::fs::read(project_file(name)).unwrap()
}

/// A skinned, morphed and colored triangle, with each kind of animation.
fn model() -> Gltf {
    let mut gltf = Gltf::triangle();
    let joints = gltf.accessor("VEC4", 5121, 3, &[0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0]);
    let weights = gltf.floats("VEC4", &[0.5, 0.5, 0.0, 0.0].repeat(3));
    let (indices, places) = (gltf.accessor("SCALAR", 5121, 3, &[0, 1, 2]), gltf.view(&[1]));
    let sparse = json!({ "count": 1, "indices": { "bufferView": places, "componentType": 5121 }, "values": { "bufferView": 0 } });
    let morph = gltf.push("accessors", json!({ "type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse }));
    let attributes =
        json!({ "POSITION": 0, "NORMAL": 0, "COLOR_0": weights, "JOINTS_0": joints, "WEIGHTS_0": weights });
    *gltf.primitive() = json!({ "attributes": attributes, "indices": indices, "mode": 4, "material": 0, "targets": [{ "POSITION": morph }] });
    gltf.json["nodes"] = json!([
        { "name": "root", "mesh": 0, "skin": 0, "children": [1], "scale": [1, 1, 1], "weights": [0.5] },
        { "name": "tip", "translation": [0, 1, 0], "rotation": [0, 0, 0, 1] },
    ]);
    let binds = gltf.floats("MAT4", &glam::Mat4::IDENTITY.to_cols_array().repeat(2));
    gltf.push("skins", json!({ "joints": [0, 1], "inverseBindMatrices": binds }));
    gltf.push("scenes", json!({ "nodes": [0] }));
    gltf.push(
        "materials",
        json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [1, 0.5, 0, 0.5] } }),
    );
    gltf.animate("rotation", "LINEAR", &[0.0, 1.0], "VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0]);
    gltf.animate("translation", "CUBICSPLINE", &[0.0, 0.5], "VEC3", &[0.5; 18]);
    gltf.animate("weights", "STEP", &[0.0, 1.0], "SCALAR", &[0.0, 1.0]);
    gltf
}

#[test]
fn gltf() {
    let (folder, model) = (Folder::new(), model());
    folder.write("m.bin", &model.binary);
    fuzz(&folder, "m.gltf", "m.gltf", |random| damage(model.text("m.bin").into(), random));
    folder.write("m.gltf", model.text("m.bin"));
    fuzz(&folder, "m.bin", "m.gltf", |random| damage_words(model.binary.clone(), random));
}

#[test]
fn glb() {
    let whole = model().glb();
    let binary = whole.len() - model().binary.len() - 8;
    fuzz(&Folder::new(), "m.glb", "m.glb", |random| {
        let (mut bytes, part) = (whole.clone(), if random.below(2) == 0 { 0..20 } else { binary..whole.len() });
        bytes.splice(part.clone(), damage_words(whole[part].to_vec(), random));
        bytes
    });
}

#[test]
fn compressed_gltf() {
    for model in
        [gltf_compressed::draco(), gltf_compressed::meshopt(), gltf_compressed::ktx2(), gltf_compressed::instanced()]
    {
        let folder = Folder::new();
        folder.write("m.bin", &model.binary);
        fuzz(&folder, "m.gltf", "m.gltf", |random| damage(model.text("m.bin").into(), random));
        folder.write("m.gltf", model.text("m.bin"));
        fuzz(&folder, "m.bin", "m.gltf", |random| damage_bytes(model.binary.clone(), random));
    }
}

#[test]
fn vrm() {
    for avatar in [Avatar::version_0(), Avatar::version_1()] {
        let model = crate::vrm::with_hair(avatar, Some(-0.2)).gltf;
        let folder =
            Folder::with_script("shot { actor { figure = import 'm.vrm', play = require('limber.emotes').nod } }");
        folder.write("m.bin", &model.binary);
        // The extensions come last, and are a small part of the whole.
        let text = model.text("m.bin");
        let (nodes, extensions) = text.split_at(text.find("\"extensions\"").unwrap());
        fuzz(&folder, "m.vrm", "main.lua", |random| [nodes.into(), damage(extensions.into(), random)].concat());
    }
}

#[test]
fn fbx() {
    let specimen = crate::fbx::specimen();
    fuzz(&Folder::new(), "m.fbx", "m.fbx", |random| damage(specimen.ascii().into(), random));
    fuzz(&Folder::new(), "m.fbx", "m.fbx", |random| damage_bytes(specimen.binary(), random));
}

#[test]
fn obj_and_its_side_files() {
    let materials = "newmtl paint\nKd 1 0.5 0\nKe 0 0.5 0\nd 0.5\nmap_Kd -s 2 2 1 -o 0.5 0 0 a.tga\nmap_d b.bmp\n";
    let picture = |format| encoded(2, &[[255, 0, 0, 128]; 4], format);
    let files = [
        ("m.obj", crate::obj::SQUARE.into(), damage as fn(Vec<u8>, &mut Random) -> Vec<u8>),
        ("my paints.mtl", materials.into(), damage),
        ("a.tga", picture(image::ImageFormat::Tga), damage_bytes),
        ("b.bmp", picture(image::ImageFormat::Bmp), damage_bytes),
    ];
    for (name, sound, damage) in &files {
        let folder = Folder::new();
        files.iter().for_each(|(name, sound, _)| folder.write(name, sound));
        fuzz(&folder, name, "m.obj", |random| damage(sound.clone(), random));
    }
}

#[test]
fn bvh() {
    let folder = Folder::with_script(
        "local take = import 'm.bvh'
         shot { actor { figure = take, play = retarget { clean { take.clips[1], smooth = 0.02, reduce = 1 }, from = take } } }",
    );
    folder.ok(&["export", &project_file("examples/performer.lua"), "--duration", "0.5", "--fps", "6", "-o", "m.bvh"]);
    let capture = folder.read("m.bvh");
    for file in ["m.bvh", "main.lua"] {
        fuzz(&folder, "m.bvh", file, |random| damage(capture.clone(), random));
    }
}

#[test]
fn skeleton_sheet() {
    let sheet = format!("{:#}", crate::skeleton_sheet::lengths());
    let walk = "shot { actor { figure = import 's.json', play = require('limber.gait').walk {} } }";
    fuzz(&Folder::with_script(walk), "s.json", "main.lua", |random| damage(sheet.clone().into(), random));
}

#[test]
fn take_and_poses() {
    let folder = Folder::new();
    for name in ["wave.take.json", "posed.lua", "posed.poses.lua"] {
        folder.write(name, read(&format!("tests/stored/v1/{name}")));
    }
    for name in ["wave.take.json", "posed.poses.lua"] {
        let sound = folder.read(name);
        fuzz(&folder, name, "posed.lua", |random| damage(sound.clone(), random));
        folder.write(name, sound);
    }
}

#[test]
fn svg_layers() {
    let (folder, drawing) =
        (Folder::with_script("shot { actor { figure = import 'a.svg' } }"), read("stdlib/templates/drawing/blob.svg"));
    fuzz(&folder, "a.svg", "main.lua", |random| damage(drawing.clone(), random));
    fuzz(&folder, "a.svg", "main.lua", |random| damage(art_svg::specimen().into(), random));
}

#[test]
fn psd() {
    fuzz(&Folder::new(), "a.psd", "a.psd", |random| damage_bytes(art_psd::specimen(random.below(24)), random));
}

#[test]
fn krita() {
    fuzz(&Folder::new(), "a.kra", "a.kra", |random| damage_entry(art_zipped::krita_specimen(), random));
}

#[test]
fn open_raster() {
    fuzz(&Folder::new(), "a.ora", "a.ora", |random| damage_entry(art_zipped::open_raster_specimen(), random));
}

#[test]
fn aseprite() {
    fuzz(&Folder::new(), "a.ase", "a.ase", |random| damage_bytes(art_animated::aseprite_specimen(), random));
}

#[test]
fn animated_pictures() {
    for (name, sound) in
        [("a.gif", art_animated::gif(3)), ("a.apng", art_animated::apng()), ("a.webp", art_animated::webp())]
    {
        fuzz(&Folder::new(), name, name, |random| damage_bytes(sound.clone(), random));
    }
}

#[test]
#[ignore = "takes a while"]
fn scripts() {
    let (folder, examples) = (Folder::new(), project_files("examples", "lua"));
    for name in ["art/robot.svg", "art/strut.bvh"] {
        folder.write(name, read(&format!("examples/{name}")));
    }
    fuzz(&folder, "main.lua", "main.lua", |random| {
        damage(std::fs::read(&examples[random.below(examples.len())]).unwrap(), random)
    });
}

//! What is too large, too deep or out of bounds is refused by name, within a cap on memory and time.

use std::net::TcpListener;

use image::RgbaImage;
use serde_json::json;

use crate::gltf_support::Gltf;
use crate::support::{Folder, assert_says};

#[track_caller]
fn assert_refused(folder: &Folder, command: &str, cause: &str) {
    let output = folder.run_capped(&command.split(' ').collect::<Vec<_>>());
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && said.contains(cause),
        "wanted {cause:?}; {}: {said:.400}",
        output.status
    );
}

#[test]
fn scripts() {
    let chain = "local joints = { { '0' } }; for i = 1, 30000 do joints[i + 1] = { '' .. i, parent = '' .. i - 1 } end";
    for (script, cause) in [
        ("shot { size = 16000 }", "pixels in a picture"),
        ("shot { duration = 1e6 }", "3600"),
        ("shot { duration = 3600, fps = 1000, loop = true }", "frames"),
        (&format!("{chain}; skeleton(joints)"), "joints"),
        ("skeleton { { 'a' }, body = skin { detail = 1e-5, sphere { joint = 'a', radius = 1 } } }", "detail"),
        ("local t = {}; for _ = 1, 100 do t = { t } end; shot(t)", "deep"),
        ("local s, t = ('x'):rep(1 << 24), {}; for i = 1, 1000 do t[i] = s end; shot(t)", "values"),
        ("local c = clip {}; for _ = 1, 1e5 do c = clip { c, speed = 1 } end", "clips within"),
        ("local c = clip { duration = 1e-6 }; for _ = 1, 60 do c = sequence { c, c } end", "clips within"),
        ("shot { actor { figure = box { size = 1 }, play = clip { duration = 1, times = 1e5 } } }", "limit"),
        ("shot { text { ('W'):rep(1e6) } }", "limit"),
        ("shot { duration = 1, particles { rate = 1e9 } }", "particles"),
        ("shot { duration = 1, cloth { grid = { 9000, 9000 } } }", "256"),
        ("shot { duration = 1, hair { radius = 1, guides = 1e6, links = 100 } }", "links of hair"),
        ("local s = ('x'):rep(1 << 30)", "memory"),
        (&format!("return {}1", "(".repeat(1000)), "nested too deeply"),
    ] {
        assert_refused(&Folder::with_script(script), "render main.lua -o frames/", cause);
    }
}

#[test]
fn pictures_and_drawings() {
    let svg =
        |body: String| format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'>{body}</svg>").into_bytes();
    let mut huge = Vec::new();
    let mut writer = png::Encoder::new(&mut huge, 60_000, 60_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    drop(writer);
    let entities: String =
        (1..12).map(|n| format!("<!ENTITY e{n} '{}'>", format!("&e{};", n - 1).repeat(10))).collect();
    let laughs = [format!("<!DOCTYPE svg [<!ENTITY e0 'ha'>{entities}]>").into_bytes(), svg("&e11;".into())].concat();
    for (name, bytes, cause) in [
        ("a.png", huge, "limit"),
        ("a.svg", svg("<g>".repeat(100_000) + &"</g>".repeat(100_000)), "nested"),
        ("a.svg", svg("<g id='/>'>".repeat(100_000) + &"</g>".repeat(100_000)), "nested"),
        ("a.svg", svg((0..5000).map(|n| format!("<g id='g{n}'/>")).collect()), "layers"),
        ("a.svg", svg("<g><!-- </g> -->".repeat(100_000) + &"</g>".repeat(100_000)), "nested"),
        ("a.svg", [b"<!DOCTYPE svg [<!ENTITY e '<g/>'>]>".into(), svg("<g/>&e;".into())].concat(), "entities"),
        ("a.svg", svg("<path d='M0 0Q1e9 0.5 1 1Q0.5 -1e9 0 1' stroke='red'/>".into()), "outside the picture"),
        ("a.svg", laughs, "not valid SVG"),
    ] {
        let folder = Folder::with_script(&format!("shot {{ actor {{ figure = import '{name}' }} }}"));
        folder.write(name, bytes);
        assert_refused(&folder, "render main.lua", cause);
    }
}

#[test]
fn models_and_captures() {
    let empty = |count: u64| {
        let mut model = Gltf::triangle();
        model.json["accessors"][0] = json!({ "type": "VEC3", "componentType": 5126, "count": count });
        model.glb()
    };
    let mut crowded = Gltf::triangle();
    crowded.json["nodes"] = vec![json!({}); 30_000].into();
    let mut long = Gltf::triangle();
    long.animate("scale", "LINEAR", &[0.0, 1e30], "VEC3", &[1.0; 6]);
    let capture =
        |motion: &str| format!("HIERARCHY ROOT a {{ OFFSET 0 0 0 CHANNELS 1 Xposition }} MOTION {motion}").into();
    for (name, bytes, cause) in [
        ("a.glb", empty(1 << 40), "vertices"),
        ("a.glb", crowded.glb(), "joints"),
        ("a.glb", long.glb(), "3600"),
        ("a.gltf", format!("{{ \"nodes\": {}", "[".repeat(100_000)).into(), "not valid glTF"),
        ("a.json", "[".repeat(100_000).into(), "recursion"),
        ("a.bvh", format!("HIERARCHY ROOT a {{\n{}", "JOINT b {\n".repeat(100_000)).into(), "joints"),
        ("a.bvh", capture("Frames: 99999999999 Frame Time: 1"), "frames"),
        ("a.bvh", capture("Frames: 2 Frame Time: 1e9\n0\n1"), "3600"),
    ] {
        let folder = Folder::new();
        folder.write(name, bytes);
        assert_refused(&folder, &format!("render {name}"), cause);
    }
    let folder = Folder::new();
    std::fs::File::create(folder.path("a.glb")).unwrap().set_len(3 << 30).unwrap();
    assert_refused(&folder, "info a.glb", "limit");
}

#[test]
fn drawings_and_models_reach_neither_other_folders_nor_the_network() {
    let (folder, server) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}/red.png", server.local_addr().unwrap());
    RgbaImage::from_pixel(4, 4, [255, 0, 0, 255].into()).save(folder.path("red.png")).unwrap();
    folder.write("art/main.lua", "shot { size = 32, actor { figure = import 'a.svg' } }");
    for link in ["../red.png", "red.png", folder.path("red.png").to_str().unwrap(), &url] {
        let body = format!("<rect width='4' height='4' fill='blue'/><image href='{link}' width='4' height='4'/>");
        folder.write("art/a.svg", format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 4 4'>{body}</svg>"));
        folder.ok(&["render", "art/main.lua", "-o", "still.png"]);
        assert_eq!(folder.picture("still.png")[(16, 16)].0, [0, 0, 255, 255], "{link}");
        folder.write("art/m.gltf", Gltf::triangle().text(link));
        assert_says(&folder.fails(&["info", "art/m.gltf"]), &["buffer 0"]);
    }
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err());
}

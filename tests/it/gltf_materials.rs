//! Materials of glTF, and the notes on what is not used.

use serde_json::{Value, json};

use crate::gltf_support::Gltf;
use crate::model_support::{assert_color, front_view, notes, png};
use crate::support::assert_says;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

/// Texture 0 has one color on its left half and another on its right.
fn halved(material: Value, [left, right]: [[u8; 4]; 2]) -> Gltf {
    let mut gltf = Gltf::square(material);
    gltf.texture(&png(8, &[[left; 4], [right; 4]].concat()));
    gltf
}

#[track_caller]
fn assert_halves(gltf: &Gltf, wanted: [[u8; 4]; 2]) {
    let view = front_view(&gltf.folder(), "m.gltf", "flat");
    assert_color(view.get_pixel(22, 28), wanted[0]);
    assert_color(view.get_pixel(42, 28), wanted[1]);
}

#[test]
fn emission_is_added_where_its_texture_says() {
    let material = json!({
        "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 1, 1] },
        "emissiveFactor": [0.1079, 0, 0],
        "emissiveTexture": { "index": 0 },
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 2 } },
    });
    assert_halves(&halved(material, [WHITE, BLACK]), [[128, 0, 255, 255], [0, 0, 255, 255]]);
}

#[test]
fn glass_lets_through_what_is_behind_and_only_where_its_texture_says() {
    let glass = |settings: Value| json!({ "extensions": { "KHR_materials_transmission": settings } });
    let clear = [255, 255, 255, 38];
    assert_halves(&halved(glass(json!({ "transmissionFactor": 1 })), [RED; 2]), [clear; 2]);
    let window = glass(json!({ "transmissionFactor": 1, "transmissionTexture": { "index": 0 } }));
    assert_halves(&halved(window, [RED, BLACK]), [clear, WHITE]);
}

#[test]
fn a_specular_glossiness_metal_has_the_color_that_it_reflects() {
    let older = |settings: Value| json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": settings } });
    let gold = older(json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.2158, 0] }));
    assert_halves(&halved(gold, [RED; 2]), [[255, 128, 0, 255]; 2]);
    let plastic = older(json!({ "diffuseFactor": [0, 0, 1, 1], "specularFactor": [0.04, 0.04, 0.04] }));
    assert_halves(&halved(plastic, [RED; 2]), [[0, 0, 255, 255]; 2]);
    let inlaid = older(json!({ "diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": { "index": 0 } }));
    assert_halves(&halved(inlaid, [RED, [56, 56, 56, 255]]), [RED, BLACK]);
}

/// The square shows only the opaque half of a texture whose other half is clear.
#[test]
fn a_surface_that_nothing_shows_through_is_drawn_as_opaque_whatever_its_mode() {
    let draw = |mode: &str, scale: f32| {
        let moved = json!({ "KHR_texture_transform": { "offset": [0.1, 0], "scale": [scale, 1] } });
        let texture = json!({ "index": 0, "extensions": moved });
        let material = json!({ "alphaMode": mode, "pbrMetallicRoughness": { "baseColorTexture": texture } });
        front_view(&halved(material, [RED, [255, 0, 0, 0]]).folder(), "m.gltf", "toon")
    };
    for mode in ["BLEND", "MASK"] {
        assert!(draw(mode, 0.3) == draw("OPAQUE", 0.3), "{mode}");
        assert_eq!(draw(mode, 0.8).get_pixel(44, 28)[3], 0);
    }
}

#[test]
fn any_property_that_is_not_used_is_reported_unless_it_is_harmless() {
    let plain = json!({ "name": "paint", "pbrMetallicRoughness": { "roughnessFactor": 0.5 }, "extras": { "a": 1 } });
    let mut gltf = halved(plain, [RED; 2]);
    assert_eq!(notes(&gltf.folder(), "m.gltf"), "");
    gltf.json["materials"][0]["occlusionTexture"] = json!({ "index": 0 });
    gltf.json["materials"][0]["extensions"] = json!({ "KHR_materials_sheen": {} });
    gltf.json["nodes"][0]["extensions"] = json!({ "ACME_sparkle": { "level": 3 } });
    gltf.json["nodes"][0]["wobble"] = json!(true);
    gltf.json["cameras"] = json!([{ "type": "perspective" }]);
    gltf.primitive()["attributes"]["COLOR_1"] = json!(0);
    let lost = ["occlusionTexture", "KHR_materials_sheen", "ACME_sparkle", "nodes.wobble", "cameras", "COLOR_1"];
    assert_says(&notes(&gltf.folder(), "m.gltf"), &lost);
}

#[test]
fn a_missing_map_that_is_not_drawn_is_only_a_note() {
    let mut gltf = Gltf::square(json!({ "normalTexture": { "index": 0 } }));
    gltf.push("images", json!({ "uri": "bumps.png" }));
    gltf.push("textures", json!({ "source": 0 }));
    assert_says(&notes(&gltf.folder(), "m.gltf"), &["texture 0 is left out", "bumps.png"]);
}

#[test]
fn a_normal_map_tilts_the_surface_in_the_smooth_style() {
    // These lean 45° toward +x, and toward -x.
    let brightness = [218, 37].map(|red| {
        let mut png = std::io::Cursor::new(Vec::new());
        image::RgbaImage::from_pixel(2, 2, image::Rgba([red, 128, 218, 255])).write_to(&mut png, image::ImageFormat::Png).unwrap();
        let mut gltf = Gltf::square(json!({ "normalTexture": { "index": 0 } }));
        gltf.texture(png.get_ref());
        gltf.primitive()["attributes"]["NORMAL"] = json!(gltf.floats("VEC3", &[0.0, 0.0, 1.0].repeat(4)));
        let folder = gltf.folder();
        folder.write("main.lua", "shot { size = 32, style = 'smooth', camera = 'front', light = { from = { 1, 0, 1 } }, actor { figure = import 'm.gltf' } }");
        folder.ok(&["render", "main.lua", "-o", "a.png"]);
        i32::from(folder.picture("a.png")[(16, 16)][1])
    });
    assert!(brightness[0] > brightness[1] + 30, "{brightness:?}");
}

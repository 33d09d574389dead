//! FBX. The expected places follow from Autodesk's formula for a node, worked by hand.

use glam::{DMat4, DVec3};

use crate::fbx_support::Field::{Bytes, Ints, Reals};
use crate::fbx_support::{CONSTANT, CUBIC, Fbx, LINEAR, Setting, properties, record, text};
use crate::model_support::{SQUARE, assert_color, front_view, notes, png};
use crate::support::{Folder, Sample, assert_at, assert_near, assert_says, times};

fn folder(fbx: &Fbx) -> Folder {
    let folder = Folder::new();
    folder.write("m.fbx", fbx.binary());
    folder
}

/// Both forms of the file must give the same.
#[track_caller]
fn sampled(fbx: &Fbx, arguments: &[&str], times: &[f64]) -> Vec<Sample> {
    let folder = folder(fbx);
    folder.write("text/m.fbx", fbx.ascii());
    let [binary, ascii] = ["m.fbx", "text/m.fbx"].map(|file| folder.sample(&[&[file], arguments].concat(), times));
    assert!(binary.iter().zip(&ascii).all(|(one, other)| one.0 == other.0));
    binary
}

/// A bone with a tip one unit along its x.
fn lever(settings: &[Setting]) -> (Fbx, i64) {
    let mut fbx = Fbx::new();
    let bone = fbx.bone("bone", 0, settings);
    fbx.bone("tip", bone, &[("Lcl Translation", &[1.0, 0.0, 0.0])]);
    (fbx, bone)
}

fn turned(degrees: f64) -> DVec3 {
    DVec3::new(degrees.to_radians().cos(), degrees.to_radians().sin(), 0.0)
}

fn square(fbx: &mut Fbx, settings: &[Setting]) -> [i64; 2] {
    fbx.mesh("square", settings, &SQUARE.map(|point| point.map(f64::from)), &[vec![0, 1, 2, 3]])
}

/// A square with a material, whose id is returned.
fn painted(settings: &[Setting]) -> (Fbx, i64) {
    let mut fbx = Fbx::new();
    let [node, _] = square(&mut fbx, &[]);
    let children = vec![record("ShadingModel", text("phong")), properties(settings)];
    let material = fbx.under(node, "Material", ["paint", ""], children);
    (fbx, material)
}

fn add_texture(fbx: &mut Fbx, material: i64, property: &str, file: &str) -> i64 {
    let texture = fbx.object("Texture", property, "", vec![record("RelativeFilename", text(file))]);
    fbx.connect(texture, material, Some(property));
    texture
}

/// A skinned and textured square with a blend shape and two takes.
pub fn specimen() -> Fbx {
    let (mut fbx, material) = painted(&[("EmissiveColor", &[0.1, 0.0, 0.0])]);
    let texture = add_texture(&mut fbx, material, "DiffuseColor", "a.png");
    fbx.under(texture, "Video", ["a", "Clip"], vec![record("Content", Bytes(png(1, &[[255, 0, 0, 255]])))]);
    let [_, geometry] = square(&mut fbx, &[("GeometricScaling", &[1.0, 2.0, 1.0])]);
    let bone = fbx.bone("bone", 0, &[("RotationPivot", &[0.5, 0.0, 0.0])]);
    fbx.skin(geometry, &[(bone, DMat4::IDENTITY, vec![(1, 1.0), (2, 0.5)])]);
    let channel = add_blend_shape(&mut fbx, geometry);
    for (name, flags) in [("one", CUBIC), ("two", CONSTANT)] {
        let layer = fbx.take(name, [0.0, 1.0]);
        fbx.animate(layer, (bone, "Lcl Rotation"), flags, &[("Z", vec![(0.0, 0.0), (1.0, 90.0)])]);
        fbx.animate(layer, (channel, "DeformPercent"), flags, &[("DeformPercent", vec![(0.0, 0.0), (1.0, 100.0)])]);
    }
    fbx
}

/// It moves point 2 by two units along x.
fn add_blend_shape(fbx: &mut Fbx, geometry: i64) -> i64 {
    let deformer = fbx.under(geometry, "Deformer", ["shapes", "BlendShape"], Vec::new());
    let settings = vec![properties(&[("DeformPercent", &[0.0])]), record("FullWeights", Reals(vec![100.0]))];
    let channel = fbx.under(deformer, "Deformer", ["shapes.wide", "BlendShapeChannel"], settings);
    let offsets = vec![record("Indexes", Ints(vec![2])), record("Vertices", Reals(vec![2.0, 0.0, 0.0]))];
    fbx.under(channel, "Geometry", ["wide", "Shape"], offsets);
    channel
}

#[test]
fn centimeters_with_z_up_become_meters_with_y_up() {
    let (mut fbx, _) = lever(&[("Lcl Translation", &[10.0, 20.0, 30.0])]);
    square(&mut fbx, &[("GeometricTranslation", &[0.0, 0.0, 50.0])]);
    fbx.up_axis = 2;
    fbx.centimeters_a_unit = 1.0;
    let rest = &sampled(&fbx, &[], &[0.0])[0];
    assert_at(rest.at("m.tip"), [0.11, 0.3, -0.2], 1e-6);
    assert_at(rest.bounds("m")[0], [0.0, 0.5, -0.01], 1e-6);
    assert_at(rest.bounds("m")[1], [0.01, 0.5, 0.0], 1e-6);
}

/// T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹, from the right, takes the tip (1, 0, 0) to
/// (2, 0, 0), (6, 0, 0), (5, 0, 0), (5, 0, 1), (3, 0, 1), (3, 1, 0), (-1, 3, 0), (0, 3, 1), (2, 3, 1), (2, 4, 1).
#[test]
fn pivots_offsets_and_both_fixed_rotations_apply_in_order() {
    let (fbx, _) = lever(&[
        ("ScalingPivot", &[-1.0, 0.0, 0.0]),
        ("Lcl Scaling", &[3.0, 3.0, 3.0]),
        ("ScalingOffset", &[0.0, 0.0, 1.0]),
        ("RotationPivot", &[2.0, 0.0, 0.0]),
        ("RotationActive", &[1.0]),
        ("PostRotation", &[90.0, 0.0, 0.0]),
        ("Lcl Rotation", &[0.0, 0.0, 90.0]),
        ("PreRotation", &[0.0, 90.0, 0.0]),
        ("RotationOffset", &[0.0, 1.0, 0.0]),
        ("Lcl Translation", &[10.0, 0.0, 0.0]),
    ]);
    assert_at(sampled(&fbx, &[], &[0.0])[0].at("m.tip"), [12.0, 4.0, 1.0], 1e-5);
}

/// With level tangents a key is a smoothstep. A tenth of a degree moves the tip, three units out, by 0.0052.
#[test]
fn a_curved_turn_about_a_pivot_is_within_a_tenth_of_a_degree() {
    let (mut fbx, bone) = lever(&[("RotationPivot", &[-2.0, 0.0, 0.0])]);
    let layer = fbx.take("swing", [2.0, 3.0]);
    fbx.animate(layer, (bone, "Lcl Rotation"), CUBIC, &[("Z", vec![(2.0, 0.0), (3.0, 720.0)])]);
    let moments = times(1.0, 97.0);
    for (pose, t) in sampled(&fbx, &[], &moments).iter().zip(moments) {
        let wanted = 3.0 * turned(720.0 * t * t * (3.0 - 2.0 * t)) - 2.0 * DVec3::X;
        assert_at(pose.at("m.tip"), wanted, 3.0 * 0.1f64.to_radians());
    }
}

/// The type 2 of inheritance is Maya's segment scale compensation.
#[test]
fn a_child_may_refuse_a_steady_scale_and_a_note_says_when_it_cannot() {
    let mut fbx = Fbx::new();
    let root = fbx.bone("root", 0, &[("Lcl Scaling", &[3.0; 3])]);
    let child = fbx.bone("child", root, &[("InheritType", &[2.0]), ("Lcl Translation", &[1.0, 0.0, 0.0])]);
    fbx.bone("tip", child, &[("InheritType", &[1.0]), ("Lcl Translation", &[1.0, 0.0, 0.0])]);
    assert_at(sampled(&fbx, &[], &[0.0])[0].at("m.tip"), [4.0, 0.0, 0.0], 1e-5);
    assert_eq!(notes(&folder(&fbx), "m.fbx"), "");
    let layer = fbx.take("grow", [0.0, 1.0]);
    fbx.animate(layer, (root, "Lcl Scaling"), LINEAR, &[("X", vec![(0.0, 3.0), (1.0, 6.0)])]);
    assert_says(&notes(&folder(&fbx), "m.fbx"), &["the scale of root is inherited"]);
}

#[test]
fn straight_keys_are_straight_in_euler_angles() {
    let (mut fbx, bone) = lever(&[]);
    let layer = fbx.take("both", [0.0, 1.0]);
    let keys = vec![(0.0, 0.0), (1.0, 90.0)];
    fbx.animate(layer, (bone, "Lcl Rotation"), LINEAR, &[("Y", keys.clone()), ("Z", keys)]);
    assert_at(sampled(&fbx, &[], &[0.5])[0].at("m.tip"), [0.5, 0.5, -0.5f64.sqrt()], 1e-3);
}

#[test]
fn steps_hold_and_an_angle_that_wraps_within_a_frame_takes_the_short_way() {
    let (mut fbx, bone) = lever(&[]);
    let layer = fbx.take("step", [0.0, 1.0]);
    fbx.animate(layer, (bone, "Lcl Rotation"), CONSTANT, &[("Z", vec![(0.0, 0.0), (0.5, 90.0), (1.0, 0.0)])]);
    let layer = fbx.take("wrap", [0.0, 0.04]);
    fbx.animate(layer, (bone, "Lcl Rotation"), LINEAR, &[("Z", vec![(0.0, 170.0), (0.04, -170.0)])]);
    let poses = sampled(&fbx, &["--clip", "step"], &[0.499, 0.5]);
    assert_at(poses[0].at("m.tip"), DVec3::X, 1e-5);
    assert_at(poses[1].at("m.tip"), DVec3::Y, 1e-5);
    assert_at(sampled(&fbx, &["--clip", "wrap"], &[0.02])[0].at("m.tip"), -DVec3::X, 1e-4);
}

#[test]
fn the_rest_pose_is_the_bind_pose_and_a_take_keeps_what_it_does_not_key() {
    let mut fbx = Fbx::new();
    let root = fbx.bone("root", 0, &[]);
    let arm = fbx.bone("arm", root, &[("Lcl Translation", &[1.0, 0.0, 0.0]), ("Lcl Rotation", &[0.0, 0.0, -90.0])]);
    let [_, geometry] = square(&mut fbx, &[]);
    fbx.skin(
        geometry,
        &[(root, DMat4::IDENTITY, vec![(0, 1.0)]), (arm, DMat4::from_translation(DVec3::X), vec![(2, 1.0)])],
    );
    let layer = fbx.take("rise", [0.0, 1.0]);
    fbx.animate(layer, (root, "Lcl Translation"), LINEAR, &[("Z", vec![(0.0, 0.0), (1.0, 4.0)])]);
    assert_at(sampled(&fbx, &["--rest"], &[0.0])[0].bounds("m")[1], [1.0, 1.0, 0.0], 1e-5);
    // The arm takes the corner (1, 1) to (2, 0), and the two with no weights stay behind.
    let [low, high] = sampled(&fbx, &[], &[0.5])[0].bounds("m");
    assert_at(low, DVec3::ZERO, 1e-5);
    assert_at(high, [2.0, 1.0, 2.0], 1e-5);
}

#[test]
fn a_blend_shape_is_a_dial_and_an_empty_take_is_counted_but_not_played() {
    let mut fbx = Fbx::new();
    let [_, geometry] = square(&mut fbx, &[]);
    let channel = add_blend_shape(&mut fbx, geometry);
    fbx.take("Take 001", [0.0, 3.0]);
    let layer = fbx.take("grow", [0.0, 1.0]);
    fbx.animate(layer, (channel, "DeformPercent"), LINEAR, &[("DeformPercent", vec![(0.0, 0.0), (1.0, 100.0)])]);
    for arguments in [&[][..], &["--clip", "2"]] {
        assert_near(sampled(&fbx, arguments, &[0.25])[0].bounds("m")[1].x, 1.5, 1e-5);
    }
    assert_says(&folder(&fbx).ok(&["info", "m.fbx"]), &["wide"]);
}

#[test]
fn a_file_of_animation_alone_plays_on_a_model_with_the_same_bones() {
    let (mut motion, bone) = lever(&[]);
    let layer = motion.take("turn", [0.0, 1.0]);
    motion.animate(layer, (bone, "Lcl Rotation"), LINEAR, &[("Z", vec![(0.0, 0.0), (1.0, 90.0)])]);
    let (mut model, _) = lever(&[]);
    square(&mut model, &[]);
    let folder = folder(&model);
    folder.write("turn.fbx", motion.binary());
    folder.write(
        "main.lua",
        "shot { actor { name = 'a', figure = import 'm.fbx', play = import('turn.fbx').clips.turn } }",
    );
    assert_at(folder.sample(&["main.lua"], &[0.5])[0].at("a.tip"), turned(45.0), 1e-4);
}

#[test]
fn a_texture_is_embedded_or_found_beside_the_model_and_is_the_right_way_up() {
    let picture = png(1, &[[255, 0, 0, 255], [255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 255, 255]]);
    let (mut fbx, material) = painted(&[("DiffuseColor", &[0.5, 0.5, 0.5])]);
    let texture = add_texture(&mut fbx, material, "DiffuseColor", "C:\\Users\\ana\\maps\\Skin.png");
    let missing = folder(&fbx);
    assert_says(&notes(&missing, "m.fbx"), &["Skin.png", "not in the model's folder"]);
    let mut folders = Vec::new();
    for place in ["Skin.png", "maps/Skin.png", "m.fbm/Skin.png", "textures/skin.png"] {
        folders.push(folder(&fbx));
        folders.last().unwrap().write(place, &picture);
    }
    fbx.under(texture, "Video", ["skin", "Clip"], vec![record("Content", Bytes(picture))]);
    folders.push(folder(&fbx));
    for folder in folders {
        let view = front_view(&folder, "m.fbx", "flat");
        assert_color(view.get_pixel(32, 22), [255, 0, 0, 255]);
        assert_color(view.get_pixel(32, 42), [0, 0, 255, 255]);
    }
}

#[test]
fn a_texture_outside_the_folder_is_not_read() {
    let (mut fbx, material) = painted(&[("DiffuseColor", &[0.0, 1.0, 0.0])]);
    add_texture(&mut fbx, material, "DiffuseColor", "..\\secret.png");
    let folder = Folder::new();
    folder.write("model/m.fbx", fbx.binary());
    folder.write("secret.png", png(1, &[[255, 0, 0, 255]]));
    assert_says(&notes(&folder, "model/m.fbx"), &["secret.png", "not in the model's folder"]);
    assert_color(front_view(&folder, "model/m.fbx", "flat").get_pixel(32, 32), [0, 255, 0, 255]);
}

#[test]
fn opacity_is_read_however_the_exporter_spells_it() {
    let cases: [(&[Setting], u8); 4] = [
        (&[("Opacity", &[0.5])], 128),
        (&[("TransparentColor", &[0.75, 0.75, 0.75]), ("TransparencyFactor", &[1.0])], 64),
        (&[("TransparentColor", &[0.0, 0.0, 0.0]), ("TransparencyFactor", &[1.0])], 255),
        (&[("TransparentColor", &[1.0, 1.0, 1.0]), ("TransparencyFactor", &[0.0])], 255),
    ];
    for (settings, alpha) in cases {
        let (fbx, _) = painted(&[settings, &[("DiffuseColor", &[0.0, 0.0, 1.0])]].concat());
        assert_color(front_view(&folder(&fbx), "m.fbx", "flat").get_pixel(32, 26), [0, 0, 255, alpha]);
    }
}

#[test]
fn what_is_left_out_gets_a_note() {
    let (mut fbx, material) = painted(&[]);
    assert_eq!(notes(&folder(&fbx), "m.fbx"), "");
    add_texture(&mut fbx, material, "SpecularColor", "shine.png");
    let [ghost, _] = square(&mut fbx, &[("Visibility", &[0.0])]);
    fbx.under(ghost, "NodeAttribute", ["lamp", "Light"], Vec::new());
    let layer = fbx.take("blink", [0.0, 1.0]);
    fbx.animate(layer, (material, "DiffuseColor"), LINEAR, &[("X", vec![(0.0, 0.0), (1.0, 1.0)])]);
    assert_says(&notes(&folder(&fbx), "m.fbx"), &["SpecularColor", "hidden", "lights", "animation of DiffuseColor"]);
}

#[test]
fn faults_are_placed() {
    let folder = Folder::new();
    let sound = specimen().binary();
    folder.write("m.fbx", &sound[..sound.len() / 2]);
    assert_says(&folder.fails(&["info", "m.fbx"]), &["m.fbx", "not valid FBX near byte"]);
    let text = specimen().ascii().replacen("a: 0,0,0,1", "a: 0,0,@,1", 1);
    let line = text.lines().position(|line| line.contains('@')).unwrap() + 1;
    folder.write("m.fbx", text);
    assert_says(&folder.fails(&["info", "m.fbx"]), &[&format!("near line {line}:")]);
    let (mut fbx, bone) = lever(&[]);
    let layer = fbx.take("age", [0.0, 1e6]);
    fbx.animate(layer, (bone, "Lcl Rotation"), LINEAR, &[("Z", vec![(0.0, 0.0), (1e6, 1e9)])]);
    folder.write("m.fbx", fbx.binary());
    assert_says(&folder.fails(&["info", "m.fbx"]), &["take 'age'", "over the limit"]);
}

#[test]
fn an_unknown_ending_is_a_script_only_if_it_holds_text() {
    let folder = Folder::new();
    folder.write("scene.blend", specimen().binary());
    assert_says(&folder.fails(&["info", "scene.blend"]), &["scene.blend", ".glb", ".fbx", ".obj", ".psd"]);
    let script = "shot { name = 'plain', prop { shape = box { size = 1 } } }";
    folder.write("scene.txt", script.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_says(&folder.ok(&["info", "scene.txt"]), &["plain"]);
}

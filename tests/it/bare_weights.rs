//! The weights of a bare mesh, as they are read from the GLB that it is exported to.

use std::collections::BTreeMap;

use glam::{DVec3, dvec3};
use serde_json::Value;

use crate::mesh_support::{Capsule, Shell, Statue, dog, obj, tentacle};
use crate::model_support::{notes, png};
use crate::support::{Folder, assert_at, assert_near, assert_says, times};

const RIGGED: &str = "shot { actor { figure = rig { 'm.obj' }, play = require('limber.emotes').wave } }";
const CHAIN: &str =
    "{ 'a' }, { 'b', parent = 'a', offset = { 0, 0.4, 0 } }, { 'c', parent = 'b', offset = { 0, 0.4, 0 } }";

struct Vertex {
    point: DVec3,
    weights: BTreeMap<String, f64>,
}

impl Vertex {
    /// The weight of the joints whose names have some ending.
    fn on(&self, ending: &str) -> f64 {
        self.weights.iter().filter(|weight| weight.0.ends_with(ending)).map(|weight| weight.1).sum()
    }
}

struct Glb {
    json: Value,
    binary: Vec<u8>,
}

impl Glb {
    fn of(folder: &Folder) -> Self {
        folder.ok(&["export", "main.lua", "-o", "m.glb"]);
        let bytes = folder.read("m.glb");
        let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&bytes[20..20 + length]).unwrap(), binary: bytes[28 + length..].to_vec() }
    }

    fn item(&self, list: &str, index: &Value) -> &Value {
        &self.json[list][index.as_u64().unwrap() as usize]
    }

    fn numbers(&self, accessor: &Value) -> Vec<f64> {
        let accessor = self.item("accessors", accessor);
        let view = self.item("bufferViews", &accessor["bufferView"]);
        let [start, length] = ["byteOffset", "byteLength"].map(|field| view[field].as_u64().unwrap() as usize);
        let bytes = &self.binary[start..start + length];
        match accessor["componentType"].as_u64().unwrap() {
            5126 => bytes.chunks(4).map(|four| f32::from_le_bytes(four.try_into().unwrap()).into()).collect(),
            _ => bytes.chunks(2).map(|two| u16::from_le_bytes(two.try_into().unwrap()).into()).collect(),
        }
    }

    /// Those of the part whose name ends so. All have weights that sum to 1, on four joints at most.
    fn vertices(&self, part: &str) -> Vec<Vertex> {
        let is_part = |node: &&Value| node["skin"].is_number() && node["name"].as_str().unwrap().contains(part);
        let node = self.json["nodes"].as_array().unwrap().iter().find(is_part).unwrap();
        let attributes = &self.item("meshes", &node["mesh"])["primitives"][0]["attributes"];
        assert!(attributes["JOINTS_1"].is_null());
        let [points, joints, weights] =
            ["POSITION", "JOINTS_0", "WEIGHTS_0"].map(|name| self.numbers(&attributes[name]));
        let name = |joint: f64| {
            let node = self.item("nodes", &self.item("skins", &node["skin"])["joints"][joint as usize]);
            node["name"].as_str().unwrap().to_owned()
        };
        let vertex = |index: usize| {
            let slots = (4 * index..4 * index + 4).filter(|&slot| weights[slot] > 0.0);
            let weights = slots.map(|slot| (name(joints[slot]), weights[slot])).collect();
            let vertex = Vertex { point: DVec3::from_slice(&points[3 * index..]), weights };
            assert_near(vertex.on(""), 1.0, 1e-5);
            vertex
        };
        (0..points.len() / 3).map(vertex).collect()
    }
}

fn folder_with(mesh: &str, script: &str) -> Folder {
    let folder = Folder::with_script(script);
    folder.write("m.obj", mesh);
    folder
}

/// The least and the most weight of some joints on the vertices at some places, of which there must be several.
#[track_caller]
fn range(vertices: &[Vertex], joints: &str, is_there: impl Fn(DVec3) -> bool) -> [f64; 2] {
    let weights: Vec<f64> = vertices.iter().filter(|one| is_there(one.point)).map(|one| one.on(joints)).collect();
    assert!(weights.len() > 5);
    [weights.iter().copied().fold(1.0, f64::min), weights.iter().copied().fold(0.0, f64::max)]
}

#[test]
fn an_arm_does_not_drag_the_ribs() {
    // The ribs begin 12 cm under the armpit, which is lower where the arm is.
    for (degrees, top) in [(0.0, 1.25), (65.0, 1.17)] {
        let body = Glb::of(&folder_with(&Statue { degrees, ..Statue::T_POSE }.obj(), RIGGED)).vertices("body");
        let is_ribs = |point: DVec3| (1.0..top).contains(&point.y) && point.x.abs() < 0.175;
        for joint in ["shoulder_L", "elbow_L", "wrist_L"] {
            assert!(range(&body, joint, is_ribs)[1] < 0.02, "{joint} at {degrees} degrees");
        }
        let forearm =
            dvec3(0.18, 1.43, 0.0) + 0.41 * dvec3(degrees.to_radians().cos(), -degrees.to_radians().sin(), 0.0);
        assert!(range(&body, "elbow_L", |point| point.distance(forearm) < 0.05)[0] > 0.99);
    }
}

#[test]
fn a_leg_does_not_drag_the_other_even_if_their_voxels_touch() {
    // The thighs are 0.07 to 0.075 thick here, so that they are a centimeter or two apart.
    let body = Shell::around(&Statue { stance: 0.08, degrees: 0.0 }.capsules(), 0.008);
    let body = Glb::of(&folder_with(&obj(&[("body", &body)]), RIGGED)).vertices("body");
    assert!(range(&body, "_R", |point| point.y < 0.72 && point.x > 0.0)[1] < 0.02);
    assert!(range(&body, "_L", |point| point.y < 0.72 && point.x < 0.0)[1] < 0.02);
}

#[test]
fn a_hat_is_rigid_a_skirt_goes_smoothly_from_leg_to_leg_and_a_cape_hangs_from_the_trunk() {
    let hood = Shell::lathe(&[[0.13, 1.53], [0.13, 1.6], [0.125, 1.7], [0.1, 1.8], [0.0, 1.9]]);
    let rings: Vec<[f64; 2]> =
        (0..=8).map(|ring| [0.3 - 0.016 * f64::from(ring), 0.6 + 0.05 * f64::from(ring)]).collect();
    let cape = Shell::around(&[Capsule([dvec3(0.1, 1.4, -0.12), dvec3(0.1, 0.3, -0.3)], [0.03; 2])], 0.02);
    let shells =
        [("body", &Statue::T_POSE.shell()), ("hood", &hood), ("skirt", &Shell::lathe(&rings)), ("cape", &cape)];
    let glb = Glb::of(&folder_with(&obj(&shells), RIGGED));
    assert_eq!(range(&glb.vertices("hood"), "head", |_| true)[0], 1.0);
    assert_eq!(range(&glb.vertices("cape"), "cape", |_| true)[0], 1.0);
    let skirt = glb.vertices("skirt");
    assert!(range(&skirt, "_L", |point| point.y < 0.7 && point.x > 0.25)[0] > 0.8);
    for (one, other) in skirt.iter().flat_map(|one| skirt.iter().map(move |other| (one, other))) {
        // From all of one leg to none takes 15 cm at the least.
        assert!((one.on("_L") - other.on("_L")).abs() <= one.point.distance(other.point) / 0.15 + 1e-6);
    }
}

#[test]
fn a_tip_that_touches_a_far_part_stays_with_its_own() {
    // A thin rod goes up, over and down again, and its end rests against the thick post that it grows beside.
    let corners = [[0.0, 0.0], [0.0, 0.5], [0.0, 1.0], [0.5, 1.0], [0.5, 0.6], [0.4, 0.4], [0.175, 0.2]];
    let corners = corners.map(|[x, y]| dvec3(x, y, 0.0));
    let post = Shell::around(&[Capsule([corners[0], corners[2]], [0.15; 2])], 0.02);
    let rod: Vec<Capsule> = corners[2..].windows(2).map(|ends| Capsule([ends[0], ends[1]], [0.03; 2])).collect();
    let script = "shot { actor { figure = skeleton { body = import 'm.obj', { 'a' },
        { 'b', parent = 'a', offset = { 0, 0.5, 0 } }, { 'c', parent = 'b', offset = { 0, 0.5, 0 } },
        { 'd', parent = 'c', offset = { 0.5, 0, 0 } }, { 'end', parent = 'd', offset = { 0, -0.4, 0 } } } } }";
    let glb = Glb::of(&folder_with(&obj(&[("post", &post), ("rod", &Shell::around(&rod, 0.015))]), script));
    assert!(range(&glb.vertices("rod"), "end", |point| point.y < 0.5)[0] > 0.999);
}

#[test]
fn a_model_is_the_body_of_any_skeleton() {
    let script = format!(
        "local figure = skeleton {{ {CHAIN}, body = {{ import 'm.obj', sphere {{ radius = 0.05, joint = 'c' }} }} }}
         local bend = clip {{ tracks = {{ c = {{ rz = {{ {{ 0, 0 }}, {{ 1, -90 }} }} }} }} }}
         shot {{ actor {{ name = 't', figure = figure, play = bend }} }}"
    );
    let folder = folder_with(&tentacle(), &script);
    let rod = Glb::of(&folder).vertices("tentacle");
    for (joint, y) in [("a", 0.15), ("b", 0.6), ("c", 1.1)] {
        assert!(range(&rod, joint, |point| (point.y - y).abs() < 0.03)[0] > 0.999);
    }
    // By symmetry, the two bones share the ring around the joint between them.
    let [least, most] = range(&rod, "b", |point| (point.y - 0.4).abs() < 0.013);
    assert!(least > 0.4 && most < 0.6, "{least} to {most}");
    // The last 0.4 of the rod, and its cap, now lie along x.
    assert_near(folder.sample(&["main.lua"], &[1.0])[0].bounds("t")[1].x, 0.5, 0.01);
}

#[test]
fn a_dogs_legs_leave_its_belly_alone_and_a_root_on_the_floor_moves_nothing() {
    let script = "local joints = { body = import 'm.obj',
          { 'root' }, { 'hips', parent = 'root', offset = { 0, 0.5, -0.3 } },
          { 'chest', parent = 'hips', offset = { 0, 0, 0.6 } },
          { 'head', parent = 'chest', offset = { 0, 0.12, 0.12 } } }
        for name, x in pairs { L = 0.1, R = -0.1 } do
          for _, trunk in ipairs { 'hips', 'chest' } do
            local thigh = trunk .. '_thigh_' .. name
            table.insert(joints, { thigh, parent = trunk, offset = { x, -0.08, 0 } })
            table.insert(joints, { trunk .. '_shin_' .. name, parent = thigh, offset = { 0, -0.2, 0 } })
          end
        end
        shot { actor { figure = skeleton(joints) } }";
    let body = Glb::of(&folder_with(&dog(), script)).vertices("dog");
    assert_eq!(range(&body, "root", |_| true)[1], 0.0);
    assert!(range(&body, "_L", |point| point.z.abs() < 0.12)[1] < 0.02);
    assert!(range(&body, "chest_shin_L", |point| point.y < 0.1 && point.x > 0.0 && point.z > 0.0)[0] > 0.999);
}

#[test]
fn a_skeleton_that_misses_its_body_is_told_where_both_are() {
    let script =
        |joints: &str| format!("shot {{ actor {{ figure = skeleton {{ {joints}, body = import 'm.obj' }} }} }}");
    let message = folder_with(&tentacle(), &script("{ 'a', offset = { 5, 0, 0 } }")).fails(&["info", "main.lua"]);
    assert_says(&message, &["main.lua:1", "no bone is inside the mesh", "to (0.10, 1.30, 0.10)"]);
    let tiny = script("{ 'a' }, { 'b', parent = 'a', offset = { 0, 0.01, 0 } }");
    assert_says(&notes(&folder_with(&tentacle(), &tiny), "main.lua"), &["far smaller than its body"]);
}

#[test]
fn materials_textures_and_uvs_are_kept() {
    let shell = Statue::T_POSE.shell();
    let mut text = "mtllib m.mtl\nusemtl paint\n".to_owned();
    for point in &shell.points {
        text += &format!("v {} {} {}\nvt {} 0.5\n", point.x, point.y, point.z, 0.5 + point.x / 2.0);
    }
    for [a, b, c] in shell.triangles.iter().map(|corners| corners.map(|corner| corner + 1)) {
        text += &format!("f {a}/{a} {b}/{b} {c}/{c}\n");
    }
    let folder = folder_with(&text, RIGGED);
    folder.write("m.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd m.png\n");
    folder.write("m.png", png(2, &[[255, 0, 0, 255], [0, 0, 255, 255]]));
    let glb = Glb::of(&folder);
    assert_eq!(glb.json["materials"][0]["name"], "paint");
    assert_eq!(glb.json["images"].as_array().unwrap().len(), 1);
    let attributes = &glb.json["meshes"][0]["primitives"][0]["attributes"];
    let [points, uvs] = ["POSITION", "TEXCOORD_0"].map(|name| glb.numbers(&attributes[name]));
    points.chunks(3).zip(uvs.chunks(2)).for_each(|(point, uv)| assert_near(uv[0], 0.5 + point[0] / 2.0, 1e-5));
}

#[test]
fn a_model_keeps_its_blend_shapes() {
    let folder = Folder::with_script(
        "local rod = capsule { length = 1.2, radius = 0.1, at = { 0, 0.6, 0 }, joint = 'old',
           morphs = { wide = function(x, y, z) return { 3 * x, y, z } end } }
         shot { actor { figure = skeleton { { 'old' }, body = rod }, play = clip { tracks = { old = { rz = 0 } } } } }",
    );
    folder.ok(&["export", "main.lua", "-o", "rod.glb"]);
    let script = format!(
        "local figure = skeleton {{ {CHAIN}, body = import 'rod.glb' }}
         shot {{ actor {{ name = 't', figure = figure, play = clip {{ tracks = {{ morphs = {{ wide = 1 }} }} }} }} }}"
    );
    folder.write("main.lua", script);
    assert_near(folder.sample(&["main.lua"], &[0.0])[0].bounds("t")[1].x, 0.3, 0.01);
}

#[test]
fn the_export_is_the_same_on_any_number_of_threads_and_moves_as_the_figure_does() {
    let lying = Statue::A_POSE.shell().moved(glam::DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_2));
    let folder = folder_with(&obj(&[("body", &lying)]), RIGGED);
    for jobs in ["1", "3"] {
        folder.ok(&["export", "m.obj", "--emote", "wave", "--jobs", jobs, "-o", &format!("{jobs}.glb")]);
    }
    assert!(folder.read("1.glb") == folder.read("3.glb"));
    let [own, baked] =
        [&["m.obj", "--emote", "wave"][..], &["1.glb"]].map(|file| folder.sample(file, &times(1.0, 2.0)));
    for (own, baked) in own.iter().zip(&baked) {
        assert_at(baked.at("1.wrist_R"), own.at("m.wrist_R"), 5e-3);
        assert_at(baked.at("1.knee_L"), own.at("m.knee_L"), 5e-3);
    }
}

#[test]
fn every_emote_and_a_walk_play() {
    let walk = "shot { duration = 2, actor { figure = rig { 'm.obj' }, play = require('limber.gait').walk {} } }";
    let folder = folder_with(&Statue::A_POSE.obj(), walk);
    folder.ok(&["check", "main.lua"]);
    folder.ok(&["render", "m.obj", "--emote", "*", "--size", "32", "--at", "0.5", "-o", "{shot}.png"]);
}

//! Finding the humanoid in skeletons that are named and built as common tools have them.

use serde_json::{Value, json};

use crate::support::{Folder, assert_says};

/// Each joint of the trunk and of the left side: its key, its parent's key, and its place in a T-pose.
const BODY: [(&str, &str, [f64; 3]); 13] = [
    ("pelvis", "", [0.0, 1.0, 0.0]),
    ("spine", "pelvis", [0.0, 1.1, 0.0]),
    ("chest", "spine", [0.0, 1.3, 0.0]),
    ("neck", "chest", [0.0, 1.5, 0.0]),
    ("head", "neck", [0.0, 1.6, 0.0]),
    ("collar", "chest", [0.03, 1.45, 0.0]),
    ("shoulder", "collar", [0.18, 1.45, 0.0]),
    ("elbow", "shoulder", [0.46, 1.45, 0.0]),
    ("wrist", "elbow", [0.72, 1.45, 0.0]),
    ("hip", "pelvis", [0.1, 0.95, 0.0]),
    ("knee", "hip", [0.1, 0.52, 0.01]),
    ("ankle", "knee", [0.1, 0.08, 0.0]),
    ("toe", "ankle", [0.1, 0.02, 0.14]),
];

struct Rig {
    /// Name, parent's name and place.
    joints: Vec<(String, String, [f64; 3])>,
    roles: Value,
}

impl Rig {
    /// `names` follow [`BODY`], separated by commas, with `@` for the side.
    fn named(names: &str, sides: [&str; 2]) -> Self {
        let names: Vec<&str> = names.split(',').collect();
        let name = |key: &str, side: usize| {
            BODY.iter().position(|joint| joint.0 == key).map_or(String::new(), |at| names[at].replace('@', sides[side]))
        };
        let mut rig = Self { joints: Vec::new(), roles: json!({}) };
        for (key, parent, [x, y, z]) in BODY {
            for (side, suffix) in if x == 0.0 { vec![(0, "")] } else { vec![(1, "_R"), (0, "_L")] } {
                rig.joints.push((name(key, side), name(parent, side), [[x, -x][side], y, z]));
                if key != "collar" {
                    rig.roles[format!("{key}{suffix}")] = name(key, side).into();
                }
            }
        }
        rig
    }

    fn hang(&mut self, joint: &str, parent: &str) {
        self.joints.iter_mut().find(|it| it.0 == joint).unwrap().1 = parent.to_owned();
    }

    fn add(&mut self, joint: &str, parent: &str, place: [f64; 3]) {
        self.joints.push((joint.to_owned(), parent.to_owned(), place));
    }

    fn text(&self, parent: &str, origin: [f64; 3]) -> String {
        let joint = |(name, _, place): &(String, String, [f64; 3])| {
            let ([x, y, z], kind) =
                ([0, 1, 2].map(|axis| place[axis] - origin[axis]), if parent.is_empty() { "ROOT" } else { "JOINT" });
            format!("{kind} {name}\n{{\nOFFSET {x} {y} {z}\n{}}}\n", self.text(name, *place))
        };
        self.joints.iter().filter(|joint| joint.1 == parent).map(joint).collect()
    }

    fn folder(&self, script: &str) -> Folder {
        let folder = Folder::with_script(script);
        folder.write("r.bvh", format!("HIERARCHY\n{}", self.text("", [0.0; 3])));
        folder
    }

    #[track_caller]
    fn assert_found(&self) {
        assert_eq!(self.folder("").json(&["info", "r.bvh", "--json"])["roles"], self.roles);
    }
}

const MIXAMO: &str =
    "m:Hips,m:Spine,m:Spine2,m:Neck,m:Head,m:@Shoulder,m:@Arm,m:@ForeArm,m:@Hand,m:@UpLeg,m:@Leg,m:@Foot,m:@ToeBase";

#[test]
fn mixamo_and_vrm() {
    Rig::named(MIXAMO, ["Left", "Right"]).assert_found();
    let vrm = "C_Hips,C_Spine,C_UpperChest,C_Neck,C_Head,@_Shoulder,@_UpperArm,@_LowerArm,@_Hand,@_UpperLeg,@_LowerLeg,@_Foot,@_ToeBase";
    let mut rig = Rig::named(&format!("J_Bip_{}", vrm.replace(',', ",J_Bip_")), ["L", "R"]);
    for (side, x) in [("L", 0.1), ("R", -0.1)] {
        rig.add(&format!("J_Sec_{side}_Hair1"), "J_Bip_C_Head", [x, 1.7, 0.0]);
        rig.add(&format!("J_Sec_{side}_Hair2"), &format!("J_Sec_{side}_Hair1"), [x, 0.4, -0.1]);
    }
    rig.assert_found();
}

#[test]
fn unreal_with_twist_and_ik_bones() {
    let mut rig = Rig::named(
        "pelvis,spine_01,spine_03,neck_01,head,clavicle_@,upperarm_@,lowerarm_@,hand_@,thigh_@,calf_@,foot_@,ball_@",
        ["l", "r"],
    );
    rig.add("root", "", [0.0; 3]);
    rig.hang("pelvis", "root");
    for (side, x) in [("l", 1.0), ("r", -1.0)] {
        rig.add(&format!("ik_foot_{side}"), "root", [0.1 * x, 0.08, 0.0]);
        rig.add(&format!("lowerarm_twist_01_{side}"), &format!("lowerarm_{side}"), [0.6 * x, 1.45, 0.0]);
    }
    rig.assert_found();
}

#[test]
fn a_max_biped_hangs_legs_from_its_spine_and_arms_from_its_neck() {
    let names = "Pelvis,Spine,Spine1,Neck,Head,@ Clavicle,@ UpperArm,@ Forearm,@ Hand,@ Thigh,@ Calf,@ Foot,@ Toe0";
    let mut rig = Rig::named(&format!("Bip01 {}", names.replace(',', ",Bip01 ")), ["L", "R"]);
    for side in ["L", "R"] {
        rig.hang(&format!("Bip01 {side} Thigh"), "Bip01 Spine");
        rig.hang(&format!("Bip01 {side} Clavicle"), "Bip01 Neck");
    }
    rig.assert_found();
}

#[test]
fn blender_with_numbered_spine_and_halved_thighs() {
    let mut rig = Rig::named(
        "spine,spine.001,spine.003,spine.004,spine.006,shoulder.@,upper_arm.@,forearm.@,hand.@,thigh.@,shin.@,foot.@,toe.@",
        ["L", "R"],
    );
    for (side, x) in [("L", 0.1), ("R", -0.1)] {
        rig.add(&format!("thigh.{side}.001"), &format!("thigh.{side}"), [x, 0.73, 0.0]);
        rig.hang(&format!("shin.{side}"), &format!("thigh.{side}.001"));
        rig.add(&format!("heel.02.{side}"), &format!("foot.{side}"), [x, 0.0, -0.2]);
    }
    rig.assert_found();
}

#[test]
fn shape_alone_is_enough_whichever_way_it_stands() {
    let mut rig = Rig::named("j1,j2,j3,j4,j5,j6@,j7@,j8@,j9@,j10@,j11@,j12@,j13@", ["a", "b"]);
    rig.assert_found();
    rig.joints.iter_mut().for_each(|joint| joint.2 = [joint.2[2], joint.2[0], joint.2[1]]);
    rig.assert_found();
}

#[test]
fn missing_roles_are_named_and_can_be_given() {
    let mut rig = Rig::named(MIXAMO, ["Left", "Right"]);
    rig.joints.retain(|joint| !["m:RightForeArm", "m:RightHand"].contains(&joint.0.as_str()));
    let script = "local r = import 'r.bvh'\nshot { actor { figure = require 'limber.humanoid' {}, play = retarget { emote {}, from = r } } }";
    assert_says(
        &rig.folder(script).fails(&["info", "main.lua"]),
        &["main.lua:2", "no joint for shoulder_R, elbow_R, wrist_R)"],
    );

    rig.add("stump", "m:RightArm", [-0.25, 1.45, 0.0]);
    rig.add("hook", "stump", [-0.26, 1.45, 0.0]);
    let given = |wrist: &str| {
        let roles = format!("{{ shoulder_R = 'm:RightArm', elbow_R = 'stump', wrist_R = '{wrist}' }}");
        rig.folder(&format!("shot {{ actor {{ figure = import('r.bvh', {{ roles = {roles} }}) }} }}"))
    };
    let roles = &given("hook").json(&["info", "main.lua", "--json"])["shots"][0]["actors"][0]["roles"];
    assert_eq!([&roles["wrist_R"], &roles["chest"]], ["hook", "m:Spine2"]);
    assert_says(&given("hok").fails(&["info", "main.lua"]), &["main.lua:1", "did you mean 'hook'"]);
    assert_says(&given("stump").fails(&["info", "main.lua"]), &["cannot be both"]);
}

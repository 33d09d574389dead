//! Files kept from each version of each stored format. They are never written again: users have files like them.

use serde_json::Value;

use crate::support::{Folder, assert_at, assert_near, assert_says, point, project_file};

fn kept(name: &str) -> String {
    std::fs::read_to_string(project_file(&format!("tests/stored/v1/{name}"))).unwrap()
}

fn folder() -> Folder {
    let folder = Folder::new();
    ["posed.lua", "posed.poses.lua", "wave.take.json"].iter().for_each(|name| folder.write(name, kept(name)));
    folder
}

#[test]
fn a_take_of_version_1_puts_the_figure_where_its_numbers_say() {
    let take: Value = serde_json::from_str(&kept("wave.take.json")).unwrap();
    let samples = take["samples"].as_array().unwrap();
    let (last, time) = (&samples[samples.len() - 1], (samples.len() - 1) as f64 / 30.0);
    let played = &folder().sample(&["posed.lua", "--shot", "take"], &[time])[0];
    let [hip, knee, ankle] = ["hero.hip_L", "hero.knee_L", "hero.ankle_L"].map(|joint| played.at(joint));
    let travel = point(&last["placement"]["position"]) * (hip.distance(knee) + knee.distance(ankle));
    assert!(travel.z > 0.01);
    assert_at(played.at("hero"), travel, 1e-4);
    assert!(played.at("hero.wrist_R").y > played.at("hero.shoulder_R").y, "it is waving");
}

#[test]
fn poses_of_version_1_turn_a_limb_as_their_numbers_say() {
    let folder = folder();
    let posed = &folder.sample(&["posed.lua", "--shot", "pose"], &[1.0])[0];
    let arm = posed.at("hero.wrist_L") - posed.at("hero.shoulder_L");
    assert_near(arm.x.atan2(-arm.y).to_degrees(), 90.0, 0.01);
    folder.write("posed.poses.lua", kept("posed.poses.lua").replace("version = 1", "version = 3"));
    assert_says(&folder.fails(&["info", "posed.lua"]), &["version 1"]);
}

#[test]
fn baked_json_is_still_written_as_version_1_was() {
    let folder = folder();
    folder.ok(&["export", "posed.lua", "--shot", "bone", "-o", "bone.json"]);
    let [now, then] = [folder.read("bone.json"), kept("bone.json").into()]
        .map(|text| serde_json::from_slice::<Value>(&text).unwrap());
    assert_eq!((&then["format"], &then["version"]), (&"limber-motion".into(), &1.into()));
    assert_eq!(now, then);
}

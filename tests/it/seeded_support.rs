//! Faults that are put into sound clips at random, and what `check` and `fix` make of them.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::Value;

use crate::support::*;

/// A clip of a file, with a humanoid's roles or an animal's.
#[derive(Clone)]
pub struct Subject {
    pub file: String,
    pub clip: usize,
    pub fps: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Pop,
    Spike,
    Spin,
    Jitter,
    Slide,
    Sink,
    Flight,
    Seam,
    HandInside,
    Wrung,
    CrossedLegs,
}

use Kind::*;
const KINDS: [Kind; 11] = [Pop, Spike, Spin, Jitter, Slide, Sink, Flight, Seam, HandInside, Wrung, CrossedLegs];

struct Random(u64);

impl Random {
    /// SplitMix64.
    fn between(&mut self, least: f64, most: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        least + (most - least) * ((bits ^ (bits >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }

    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.between(0.0, choices.len() as f64) as usize]
    }

    fn signed(&mut self, least: f64, most: f64) -> f64 {
        self.between(least, most) * self.pick(&[-1.0, 1.0])
    }
}

/// A subject, measured without the help of `check`.
struct Stage {
    folder: Folder,
    subject: Subject,
    info: Value,
    duration: f64,
    /// At ten times a second.
    samples: Vec<Sample>,
    height: f64,
}

/// What is added to the script's actor, and what `check` should then say.
struct Seed {
    fields: String,
    rules: &'static [&'static str],
    /// Any joint will do if there are none.
    joints: Vec<String>,
    span: [f64; 2],
}

impl Stage {
    fn new(subject: &Subject) -> Self {
        let folder = Folder::new();
        let info = folder.json(&["info", &subject.file, "--clip", &subject.clip.to_string(), "--json"]);
        let duration = info["shots"][0]["duration"].as_f64().unwrap();
        let mut stage = Self { folder, subject: subject.clone(), info, duration, samples: Vec::new(), height: 0.0 };
        stage.write_script("", "");
        stage.samples = stage.folder.sample(&["main.lua"], &times(duration, 10.0));
        stage.height = stage.samples.iter().map(|sample| sample.bounds("a")[1].y).fold(0.0, f64::max);
        stage
    }

    fn write_script(&self, shot: &str, actor: &str) {
        let Subject { file, clip, fps } = &self.subject;
        let duration = self.duration;
        let script = format!(
            "local model = import [[{file}]]
             local function share(t, from, to) return math.min(math.max((t - from) / (to - from), 0), 1) end
             local function bump(t, from, to) return math.min(1, 1.3 * math.sin(math.pi * share(t, from, to)) ^ 2) end
             local function added(tracks) return {{ {{ clip {{ duration = {duration} + 1, tracks = tracks }}, mode = 'additive' }} }} end
             shot {{ name = 's', duration = {duration}, fps = {fps}, {shot}
               actor {{ name = 'a', figure = model, play = model.clips[{clip}], {actor} }} }}"
        );
        self.folder.write("main.lua", script);
    }

    fn joint(&self, role: &str) -> Option<String> {
        Some(self.info["roles"][role].as_str()?.to_owned())
    }

    /// With hands and feet of its own.
    fn is_humanoid(&self) -> bool {
        let has = |role| self.joint(role).is_some_and(|joint| self.samples[0].0["a"]["joints"][joint].is_array());
        ["wrist_L", "wrist_R", "ankle_L", "ankle_R"].into_iter().all(has)
    }

    fn at(&self, sample: &Sample, role: &str) -> glam::DVec3 {
        sample.at(&format!("a.{}", self.joint(role).unwrap()))
    }

    /// Whether it is upright, with something of it near the floor, throughout a span.
    fn stands(&self, [from, to]: [f64; 2]) -> bool {
        self.samples[(from * 10.0) as usize..((to * 10.0) as usize + 2).min(self.samples.len())].iter().all(|sample| {
            let [low, high] = sample.bounds("a");
            low.y.abs() < 0.025 * self.height && high.y > 0.85 * self.height
        })
    }

    /// Whether it is upright and keeps both feet where they are throughout a span.
    fn is_planted(&self, span: [f64; 2]) -> bool {
        let samples = &self.samples[(span[0] * 10.0) as usize..((span[1] * 10.0) as usize + 2).min(self.samples.len())];
        let is_still = |role| {
            samples.iter().all(|now| self.at(now, role).distance(self.at(&samples[0], role)) < 0.01 * self.height)
        };
        self.is_humanoid() && self.stands(span) && is_still("ankle_L") && is_still("ankle_R")
    }

    fn closes(&self) -> bool {
        let ends = self.folder.sample(&["main.lua"], &[0.0, self.duration]);
        let gap = |role| self.at(&ends[0], role).distance(self.at(&ends[1], role));
        self.is_humanoid()
            && ["head", "wrist_L", "wrist_R", "ankle_L"].into_iter().all(|role| gap(role) < 0.005 * self.height)
    }

    /// Nothing if this kind of fault cannot be put into this clip at the place that chance chooses.
    fn seed(&self, kind: Kind, random: &mut Random) -> Option<Seed> {
        let (height, fps, duration) = (self.height, self.subject.fps, self.duration);
        let length = random.between(0.55, 0.8);
        let from = random.between(0.15, duration - length - 0.15);
        let (to, span) = (from + length, [from, from + length]);
        // Halfway between two frames, so that the next one is the first to have the fault.
        let at = ((random.between(0.2, duration - 0.2) * fps).floor() + 0.5) / fps;
        let side = *random.pick(&["_L", "_R"]);
        let large = ["chest", "head", &format!("shoulder{side}"), &format!("elbow{side}"), &format!("hip{side}")]
            .map(str::to_owned);
        let joint = self.joint(random.pick(&large).as_str())?;
        let axis = *random.pick(&["rx", "rz"]);
        let turned = |joint: &str, axis: &str, angle: String| {
            format!("layers = added {{ ['{joint}'] = {{ {axis} = function(t) return {angle} end }} }}")
        };
        let moved = |offset: String| format!("position = function(t) return {offset} end");
        let seed = |fields, rules, joints: &[&str], span| {
            Some(Seed { fields, rules, joints: joints.iter().map(|&joint| joint.to_owned()).collect(), span })
        };
        match kind {
            _ if duration < 1.0 && !matches!(kind, Pop | Spike | Spin | Seam) => None,
            Pop => {
                let angle = format!("t > {at} and {} or 0", random.signed(40.0, 70.0));
                seed(turned(&joint, axis, angle), &["jump", "spin"], &[&joint], [at; 2])
            }
            Spike | Spin => {
                let degrees = if kind == Spin { random.signed(120.0, 175.0) } else { random.signed(40.0, 70.0) };
                let angle = format!("t > {at} and t < {} and {degrees} or 0", at + 1.0 / fps.min(30.0));
                let (axis, rules) = if kind == Spin { ("ry", &["spin"][..]) } else { (axis, &["jump", "spin"][..]) };
                seed(turned(&joint, axis, angle), rules, &[&joint], [at; 2])
            }
            Jitter => {
                let shake = format!("{} * math.cos(math.pi * {} * t)", random.signed(4.0, 8.0), fps.min(30.0));
                seed(
                    turned(&joint, axis, format!("t > {from} and t < {to} and {shake} or 0")),
                    &["jitter"],
                    &[&joint],
                    span,
                )
            }
            Slide if self.is_planted(span) => {
                let (heading, distance) =
                    (random.between(0.0, std::f64::consts::TAU), random.between(0.1, 0.25) * height);
                let way = format!(
                    "vec3({}, 0, {}) * share(t, {from}, {to})",
                    distance * heading.cos(),
                    distance * heading.sin()
                );
                seed(moved(way), &["foot_slide"], &[&self.joint("ankle_L")?, &self.joint("ankle_R")?], span)
            }
            Sink if self.stands(span) => {
                let depth = format!("{{ 0, -{} * bump(t, {from}, {to}), 0 }}", random.between(0.08, 0.15) * height);
                seed(moved(depth), &["ground_penetration"], &[], span)
            }
            Flight if self.is_planted(span) => {
                let rise = format!("(1 - math.abs(2 * share(t, {from}, {to}) - 1))");
                let lift = format!("{{ 0, {} * {rise}, 0 }}", random.between(0.4, 0.7) * height);
                seed(moved(lift), &["flight", "floating"], &[&self.joint("pelvis")?], span)
            }
            Seam if self.closes() && !self.subject.file.ends_with(".bvh") => {
                let angle = format!("{} * t / {duration}", random.signed(15.0, 30.0));
                seed(turned(&joint, axis, angle), &["loop_seam"], &[&joint], [duration; 2])
            }
            HandInside if self.is_humanoid() && !self.subject.file.ends_with(".bvh") => {
                let chest = self.joint("chest").or_else(|| self.joint("spine"))?;
                let reach = format!(
                    "limb = 'arm{side}', target = 'a.{chest}', weight = function(t) return bump(t, {from}, {to}) end"
                );
                seed(
                    format!("ik = {{ {{ {reach} }} }}"),
                    &["hand_inside"],
                    &[&self.joint(&format!("wrist{side}"))?],
                    span,
                )
            }
            Wrung if self.is_humanoid() => {
                let joint = self.joint(random.pick(&["head".to_owned(), format!("ankle{side}")]).as_str())?;
                let angle = format!("{} * bump(t, {from}, {to})", random.signed(150.0, 180.0));
                seed(turned(&joint, "ry", angle), &["joint_range"], &[&joint], span)
            }
            CrossedLegs if self.is_planted(span) => {
                let sample = &self.samples[(from * 10.0) as usize];
                let reach = |own: &str, other: &str| {
                    let [x, y, z] = self.at(sample, &format!("ankle{other}")).to_array();
                    format!(
                        "{{ limb = 'leg{own}', target = {{ {x}, {y}, {z} }}, weight = function(t) return bump(t, {from}, {to}) end }}"
                    )
                };
                let fields = format!("ik = {{ {}, {} }}", reach("_L", "_R"), reach("_R", "_L"));
                seed(fields, &["crossed_legs"], &[&self.joint("knee_L")?, &self.joint("knee_R")?], span)
            }
            _ => None,
        }
    }

    fn file(&self, stem: &str) -> String {
        format!("{stem}.{}", if self.subject.file.ends_with(".bvh") { "bvh" } else { "glb" })
    }

    /// Bakes the script, and checks the file.
    fn findings_of(&self, kind: Kind, actor: &str, stem: &str) -> Vec<Value> {
        self.write_script(&format!("loop = {},", kind == Seam), actor);
        self.folder.ok(&["export", "main.lua", "-o", &self.file(stem)]);
        self.check(stem)
    }

    fn check(&self, stem: &str) -> Vec<Value> {
        let output = self.folder.run(&["check", &self.file(stem), "--json", "--fps", "1"]);
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["findings"].as_array().unwrap().clone()
    }
}

impl Seed {
    /// The size of the largest finding that names this fault.
    fn size_in(&self, findings: &[Value]) -> f64 {
        let names_it = |finding: &&Value| {
            self.rules.iter().any(|rule| finding["rule"] == *rule)
                && (self.joints.is_empty() || self.joints.iter().any(|joint| finding["joint"] == *joint))
                && (self.span[0] - 0.1..=self.span[1] + 0.1).contains(&finding["t"].as_f64().unwrap())
        };
        let size = |finding: &Value| finding["value"].as_f64().unwrap() / finding["limit"].as_f64().unwrap();
        findings.iter().filter(names_it).map(size).fold(0.0, f64::max)
    }
}

struct Trial {
    kind: Kind,
    is_found: bool,
    /// Whether the seeded clip fails `check`, and has not just a minor finding.
    fails: bool,
    /// Nothing for a kind that `fix` does not mend.
    is_cleared: Option<bool>,
}

fn trial(subjects: &[Subject], number: u64) -> Trial {
    let mut random = Random(number);
    let kind = KINDS[number as usize % KINDS.len()];
    let (stage, seed) = loop {
        let stage = Stage::new(random.pick(subjects));
        if let Some(seed) = (0..8).find_map(|_| stage.seed(kind, &mut random)) {
            break (stage, seed);
        }
    };
    let sound = stage.findings_of(kind, "", "sound");
    let seeded = stage.findings_of(kind, &seed.fields, "seeded");
    let is_found = seed.size_in(&seeded) > 1.5 * seed.size_in(&sound);
    let mut fixed = Vec::new();
    let is_cleared = (kind != CrossedLegs).then(|| {
        stage.folder.ok(&["fix", &stage.file("seeded"), "-o", &stage.file("fixed")]);
        fixed = stage.check("fixed");
        let faults = |findings: &[Value], rule: &Value| {
            findings.iter().any(|found| found["rule"] == *rule && found["severity"] == "fault")
        };
        let is_new = |finding: &Value| finding["severity"] == "fault" && !faults(&seeded, &finding["rule"]);
        assert!(
            !fixed.iter().any(is_new),
            "{} {}: fix added a fault: {}",
            stage.subject.file,
            seed.fields,
            summary(&fixed)
        );
        let is_left =
            |finding: &Value| seed.rules.iter().any(|rule| finding["rule"] == *rule) && finding["severity"] == "fault";
        is_found
            && seed.size_in(&fixed) <= (1.5 * seed.size_in(&sound)).max(0.25 * seed.size_in(&seeded))
            && !fixed.iter().any(is_left)
    });
    if !is_found || is_cleared == Some(false) {
        let Subject { file, clip, .. } = &stage.subject;
        println!(
            "{number} {kind:?}, found {is_found}: {file} {clip}: {}\n  {}\n  {}",
            seed.fields,
            summary(&seeded),
            summary(&fixed)
        );
    }
    Trial { kind, is_found, fails: seeded.iter().any(|finding| finding["severity"] == "fault"), is_cleared }
}

fn summary(findings: &[Value]) -> String {
    let line = |found: &Value| {
        format!("{} {} {} {} at {}; ", found["severity"], found["rule"], found["joint"], found["value"], found["t"])
    };
    findings.iter().map(line).collect::<String>().replace('"', "")
}

/// The shares of some seeded faults that `check` finds and that `fix` clears. `LIMBER_SEED` chooses other faults.
pub fn shares(subjects: &[Subject], count: u64) -> [f64; 2] {
    let first: u64 = std::env::var("LIMBER_SEED").map_or(0, |seed| seed.parse().unwrap());
    let trials: Vec<Trial> = (first..first + count).into_par_iter().map(|number| trial(subjects, number)).collect();
    let mut tally: BTreeMap<Kind, [usize; 3]> = BTreeMap::new();
    for trial in &trials {
        let [all, found, cleared] = tally.entry(trial.kind).or_default();
        *all += 1;
        *found += usize::from(trial.is_found);
        *cleared += usize::from(trial.is_cleared == Some(true));
    }
    let mended: Vec<bool> = trials.iter().filter_map(|trial| trial.is_cleared).collect();
    let found = trials.iter().filter(|trial| trial.is_found).count() as f64 / trials.len() as f64;
    let cleared = mended.iter().filter(|&&is_cleared| is_cleared).count() as f64 / mended.len() as f64;
    let failing = trials.iter().filter(|trial| trial.fails).count() as f64 / trials.len() as f64;
    println!(
        "found {found:.3}, failing {failing:.3}, cleared {cleared:.3}; seeded, found and cleared by kind: {tally:?}"
    );
    [found, cleared]
}

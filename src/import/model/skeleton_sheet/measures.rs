//! What a sheet says, made complete and brought into Limber's conventions.
//!
//! A joint is where `rest_pose.joints` puts it, or else where the lengths in `skeleton` lead.

use glam::Vec3;
use serde_json::Value;

use crate::base::{Error, Notes, Result, bail, limits};
use crate::rig::SIDES;

/// A length and a pose that differ by more than this share are worth a note.
const DISAGREEMENT: f32 = 0.01;
const MOST_FINGER_SEGMENTS: usize = 4;

pub struct Measures {
    pub pelvis: Vec3,
    pub neck: Vec3,
    pub chin: Vec3,
    pub crown: Vec3,
    /// Shoulder, elbow and wrist; left, then right.
    pub arms: [[Vec3; 3]; 2],
    /// Hip, knee, ankle and toe.
    pub legs: [[Vec3; 4]; 2],
    pub palm: f32,
    /// The length of each segment of a finger; empty for a mitten.
    pub finger: Vec<f32>,
    pub radii: Radii,
}

pub struct Radii {
    pub upper_arm: f32,
    pub forearm: f32,
    pub palm: f32,
    pub finger: f32,
    pub thigh: f32,
    pub shin: f32,
    pub neck: f32,
}

struct SheetReader {
    json: Value,
    /// Multiplies the sheet's points, to put the left at +x and the toes toward +z.
    flip: Vec3,
    notes: Notes,
}

impl Measures {
    pub fn read(text: &str, notes: &Notes) -> Result<Self> {
        let json: Value = serde_json::from_str(text).map_err(|cause| Error::new(format!("not valid JSON: {cause}")))?;
        if !json["skeleton"].is_object() && !json["rest_pose"]["joints"].is_object() {
            bail!("not a skeleton sheet: it has neither \"skeleton\" nor \"rest_pose\" with \"joints\"");
        }
        let mut sheet = SheetReader { json, flip: Vec3::ONE, notes: notes.clone() };
        sheet.orient()?;
        let pelvis = match sheet.point("pelvis")? {
            Some(pelvis) => pelvis,
            None => Vec3::Y * (sheet.needed("thigh", "pelvis")? + sheet.needed("shin", "pelvis")?),
        };
        let neck = sheet.joint("neck_base", pelvis, "torso", Vec3::Y)?;
        let chin = sheet.joint("chin", neck, "neck", Vec3::Y)?;
        let crown = sheet.joint("head_top", chin, "head", Vec3::Y)?;
        let (arms, legs) = ([sheet.arm(0, neck)?, sheet.arm(1, neck)?], [sheet.leg(0, pelvis)?, sheet.leg(1, pelvis)?]);
        let (arm, leg) = (arms[0][0].distance(arms[0][2]), legs[0][0].distance(legs[0][2]));
        let radius =
            |name: &str, usual: f32| -> Result<f32> { Ok(sheet.size("limb_thickness", name)?.unwrap_or(usual) / 2.0) };
        let radii = Radii {
            upper_arm: radius("upper_arm", 0.17 * arm)?,
            forearm: radius("forearm", 0.13 * arm)?,
            palm: radius("palm", 0.15 * arm)?,
            finger: radius("finger", 0.04 * arm)?,
            thigh: radius("thigh", 0.17 * leg)?,
            shin: radius("shin", 0.11 * leg)?,
            neck: radius("neck", 0.3 * chin.distance(crown))?,
        };
        let palm = sheet.size("skeleton", "palm")?.unwrap_or(0.2 * arm);
        let finger = sheet.finger()?;
        Ok(Self { pelvis, neck, chin, crown, arms, legs, palm, finger, radii })
    }

    pub fn hand_direction(&self, side: usize) -> Vec3 {
        (self.arms[side][2] - self.arms[side][1]).normalize()
    }

    /// Four fingers span a little more than the palm.
    pub fn finger_spacing(&self) -> f32 {
        (0.55 * self.radii.palm).max(1.2 * self.radii.finger)
    }
}

fn number(value: &Value) -> Option<f32> {
    value.as_f64().filter(|number| number.abs() <= limits::NUMBER).map(|number| number as f32)
}

impl SheetReader {
    /// A positive number, written bare or as the `length` of an object.
    fn size(&self, section: &str, name: &str) -> Result<Option<f32>> {
        let entry = &self.json[section][name];
        match entry.get("length").unwrap_or(entry) {
            Value::Null => Ok(None),
            value => match number(value).filter(|&size| size > 0.0) {
                Some(size) => Ok(Some(size)),
                None => bail!("{section}.{name}: expected a length above 0, found {value}"),
            },
        }
    }

    fn needed(&self, bone: &str, joint: &str) -> Result<f32> {
        let missing = || Error::new(format!("the sheet gives neither rest_pose.joints.{joint} nor skeleton.{bone}"));
        self.size("skeleton", bone)?.ok_or_else(missing)
    }

    fn point(&self, name: &str) -> Result<Option<Vec3>> {
        let value = &self.json["rest_pose"]["joints"][name];
        match value.as_array().and_then(|list| list.iter().map(number).collect::<Option<Vec<_>>>()).as_deref() {
            Some(&[x, y, z]) => Ok(Some(Vec3::new(x, y, z) * self.flip)),
            _ if value.is_null() => Ok(None),
            _ => bail!("rest_pose.joints.{name}: expected three numbers, found {value}"),
        }
    }

    fn orient(&mut self) -> Result<()> {
        let between = |a: &str, b: &str| -> Result<_> { Ok(self.point(a)?.zip(self.point(b)?).map(|(a, b)| a - b)) };
        let left =
            between("shoulder_L", "shoulder_R")?.or(between("hip_L", "hip_R")?).map_or(1.0, |way| way.x.signum());
        let ahead = between("toe_L", "ankle_L")?.map_or(1.0, |way| way.z.signum());
        self.flip = Vec3::new(left, 1.0, ahead);
        match (left < 0.0, ahead < 0.0) {
            (false, false) => {}
            (true, false) => self.notes.add(
                "the sheet has _L at -x while facing +z; it is mirrored, so that _L is the figure's own left, at +x",
            ),
            (false, true) => self.notes.add("the sheet has _L at +x while facing -z; it is mirrored to face +z"),
            (true, true) => self.notes.add("the sheet faces -z; it is turned to face +z"),
        }
        Ok(())
    }

    /// The joint at the end of a bone that begins at `from`, and runs along `way` unless the pose says otherwise.
    fn joint(&mut self, name: &str, from: Vec3, bone: &str, way: Vec3) -> Result<Vec3> {
        let Some(point) = self.point(name)? else { return Ok(from + way * self.needed(bone, name)?) };
        let length = point.distance(from);
        if length < 1e-6 {
            bail!("rest_pose.joints.{name} leaves the {bone} with no length");
        }
        if let Some(said) = self.size("skeleton", bone)?.filter(|said| (said - length).abs() > DISAGREEMENT * said) {
            self.notes
                .add(format!("skeleton.{bone} is {said}, but {name} makes it {length:.3}; the joint is followed"));
        }
        Ok(point)
    }

    /// A joint beside the trunk.
    fn socket(&self, name: &str, side: usize, center: Vec3, half_width: &str) -> Result<Vec3> {
        let name = format!("{name}{}", SIDES[side]);
        let outward = [Vec3::X, Vec3::NEG_X][side];
        self.point(&name)?.map_or_else(|| Ok(center + outward * self.needed(half_width, &name)?), Ok)
    }

    fn arm(&mut self, side: usize, neck: Vec3) -> Result<[Vec3; 3]> {
        let gap = self.size("skeleton", "shoulder_gap")?.unwrap_or(0.0);
        let shoulder = self.socket("shoulder", side, neck - Vec3::Y * gap, "shoulder_half_width")?;
        // Held out, so that the arms do not melt into the body.
        let way = Vec3::new([0.6, -0.6][side], -0.8, 0.0);
        let elbow = self.joint(&format!("elbow{}", SIDES[side]), shoulder, "upper_arm", way)?;
        Ok([shoulder, elbow, self.joint(&format!("wrist{}", SIDES[side]), elbow, "forearm", way)?])
    }

    fn leg(&mut self, side: usize, pelvis: Vec3) -> Result<[Vec3; 4]> {
        let hip = self.socket("hip", side, pelvis, "hip_half_width")?;
        let suffix = SIDES[side];
        let knee = self.joint(&format!("knee{suffix}"), hip, "thigh", Vec3::NEG_Y)?;
        let ankle = self.joint(&format!("ankle{suffix}"), knee, "shin", Vec3::NEG_Y)?;
        Ok([hip, knee, ankle, self.joint(&format!("toe{suffix}"), ankle, "foot", Vec3::Z)?])
    }

    fn finger(&mut self) -> Result<Vec<f32>> {
        let Some(length) = self.size("skeleton", "finger")? else { return Ok(Vec::new()) };
        let given = &self.json["skeleton"]["finger"]["segments"];
        let positive = |value| number(value).filter(|&share| share > 0.0);
        let shares: Vec<f32> =
            match given.as_array().and_then(|list| list.iter().map(positive).collect::<Option<Vec<_>>>()) {
                Some(shares) if (1..=MOST_FINGER_SEGMENTS).contains(&shares.len()) => shares,
                None if given.is_null() => vec![0.45, 0.3, 0.25],
                _ => bail!(
                    "skeleton.finger.segments: expected 1 to {MOST_FINGER_SEGMENTS} fractions above 0, found {given}"
                ),
            };
        let sum: f32 = shares.iter().sum();
        if (sum - 1.0).abs() > DISAGREEMENT {
            self.notes.add(format!(
                "the finger's fractions sum to {sum:.2}; they are scaled to sum to 1, so that a finger is its stated {length} long"
            ));
        }
        Ok(shares.iter().map(|share| length * share / sum).collect())
    }
}

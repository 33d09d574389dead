//! What a layer's name says about it.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BodyPart {
    Head,
    Hair,
    Eye,
    Brow,
    Mouth,
    Nose,
    /// Ears, hats, glasses and whatever else rides on the head.
    Headwear,
    Neck,
    Torso,
    Pelvis,
    Arm,
    UpperArm,
    Forearm,
    Hand,
    Leg,
    Thigh,
    Shin,
    Foot,
    Tail,
    /// It stays where it is.
    Scenery,
}

/// The first row with a word of the name counts; but in a name with no gaps, the longest word.
/// A word also matches with an s, and two words of a name may run together.
const PARTS: [(BodyPart, &str); 20] = [
    (BodyPart::Brow, "brow eyebrow ceja sourcil 眉 まゆ 눈썹"),
    (
        BodyPart::Headwear,
        "hat cap helmet crown headband hairband hairpin glasses goggle mask earring ear horn blush cheek freckle beard mustache moustache whisker 耳 頬 帽 眼鏡 眼镜 メガネ 腮红",
    ),
    (BodyPart::Tail, "tail 尻尾 しっぽ 尾巴 꼬리"),
    (
        BodyPart::Hair,
        "hair bang fringe ponytail pigtail twintail braid ahoge sidelock pelo cabello cheveux haar 髪 髮 发 アホ毛 呆毛 马尾 辫 刘海 ポニー ツインテ もみあげ 앞머리 뒷머리 머리카락",
    ),
    (
        BodyPart::Eye,
        "eye iris irises pupil sclera eyewhite eyeball eyelash eyelashes lash lashes eyelid lid eyeline ojo yeux oeil auge augen 目 瞳 眼 睫 まつ 눈",
    ),
    (BodyPart::Mouth, "mouth lip teeth tooth tongue boca bouche mund 口 嘴 입"),
    (BodyPart::Nose, "nose snout muzzle beak nariz nez nase 鼻 코"),
    (BodyPart::Neck, "neck cuello cou hals 首 脖"),
    (BodyPart::Head, "head face skull cabeza cara tête tete visage kopf gesicht 頭 头 顔 脸 輪郭 머리 얼굴"),
    (BodyPart::Hand, "hand glove fist finger thumb mano 手 手首"),
    (BodyPart::Forearm, "forearm lowerarm armlower elbow 前腕"),
    (BodyPart::UpperArm, "upperarm armupper bicep shoulder 上腕"),
    (BodyPart::Arm, "arm sleeve wing brazo bras 腕 臂 手臂 팔"),
    (BodyPart::Foot, "foot feet shoe boot toe pied 靴 足首"),
    (BodyPart::Shin, "shin calf lowerleg leglower knee"),
    (BodyPart::Thigh, "thigh upperleg legupper"),
    (BodyPart::Leg, "leg pierna jambe bein 脚 足 腿 다리"),
    (BodyPart::Pelvis, "pelvis hip skirt belt waist 腰 スカート"),
    (
        BodyPart::Torso,
        "body torso chest trunk shirt jacket coat dress hoodie clothes cuerpo corps körper 体 胴 身 服 몸 코트",
    ),
    (BodyPart::Scenery, "background bg backdrop floor ground paper 背景"),
];

/// What another drawing of a feature shows. `blink` is the dial of shut eyes, and the others follow their feature's name.
const STATES: [(&str, &str); 8] = [
    ("wink", "wink winking"),
    ("happy", "happy smile smiling joy laugh laughing grin 笑"),
    ("sad", "sad cry crying frown worried 悲 泣"),
    ("angry", "angry mad anger 怒"),
    ("surprised", "surprised surprise shock shocked wide 驚"),
    ("love", "love heart"),
    ("blink", "blink shut closed close sleep sleeping asleep 閉 闭"),
    ("open", "open talk talking shout 開"),
];

const BEHIND: &str = "back behind rear 後 后";

pub struct LayerName {
    pub part: Option<BodyPart>,
    pub state: Option<&'static str>,
    pub is_behind: bool,
}

impl BodyPart {
    pub fn is_on_head(self) -> bool {
        matches!(self, Self::Head | Self::Hair | Self::Eye | Self::Brow | Self::Mouth | Self::Nose | Self::Headwear)
    }
}

impl LayerName {
    pub fn read(name: &str) -> Self {
        let words = words(name);
        // A pair is tried first, so that a pony tail is hair.
        let pairs: Vec<String> = words.windows(2).map(|pair| pair.concat()).collect();
        let part = |words: &[String]| {
            let fits = PARTS.iter().rev().filter_map(|(part, vocabulary)| Some((fit(words, vocabulary)?, *part)));
            fits.max_by_key(|(fit, _)| *fit).map(|(_, part)| part)
        };
        let latin_pairs: Vec<String> = pairs.into_iter().filter(|pair| pair.is_ascii()).collect();
        Self {
            part: part(&latin_pairs).or_else(|| part(&words)),
            state: STATES.iter().find(|(_, vocabulary)| fit(&words, vocabulary).is_some()).map(|(state, _)| *state),
            is_behind: fit(&words, BEHIND).is_some(),
        }
    }
}

/// Whether a vocabulary has one of some words. Chinese, Japanese and Korean names have no gaps, so there a word may be
/// anywhere in one, and its number of letters says how well it fits.
fn fit(words: &[String], vocabulary: &str) -> Option<usize> {
    let fit_of = |known: &str| {
        if known.chars().any(|letter| letter >= '\u{3000}') {
            words.iter().any(|word| word.contains(known)).then(|| known.chars().count())
        } else {
            words.iter().any(|word| word == known || word.strip_suffix('s') == Some(known)).then_some(0)
        }
    };
    vocabulary.split(' ').filter_map(fit_of).max()
}

/// Whether a name says that it is of the left or the right.
pub fn has_side(name: &str) -> bool {
    let is_side = |word: &str| word == "l" || word == "r" || word.contains("left") || word.contains("right");
    spaced(name).split_whitespace().any(is_side) || name.contains(['左', '右'])
}

/// In lower case. A word ends at anything but a letter, and before the capital of `leftArm`, `armL` or `LArm`.
fn spaced(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let follows_small = at > 0 && letters[at - 1].is_lowercase();
        if letter.is_uppercase() && (follows_small || letters.get(at + 1).is_some_and(|next| next.is_lowercase())) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.to_lowercase()
}

/// Without any "left" or "right".
fn words(name: &str) -> Vec<String> {
    let unsided = |word: &str| {
        let stem = ["left", "right"].iter().find_map(|side| word.strip_prefix(side).or(word.strip_suffix(side)));
        stem.unwrap_or(word).to_owned()
    };
    spaced(name).split_whitespace().map(unsided).filter(|word| !word.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_name_their_parts() {
        for (part, names) in [
            (
                Some(BodyPart::Arm),
                &["arm L", "Arm_R", "leftArm", "LArm", "rightarm", "arm.l", "ARMS", "sleeve_L 2", "左腕", "手臂"][..],
            ),
            (Some(BodyPart::UpperArm), &["Upper Arm R", "arm_upper_l"]),
            (Some(BodyPart::Hair), &["Hair Back", "pony tail", "bangs", "前髪", "앞머리"]),
            (Some(BodyPart::Headwear), &["Glasses", "眼鏡"]),
            (Some(BodyPart::Brow), &["eye brows", "Eyebrow_L"]),
            (Some(BodyPart::Eye), &["eyes", "eye white", "Iris"]),
            (None, &["Layer 1", "armor", "highlight", "charm", "heart"]),
        ] {
            for name in names {
                assert_eq!(LayerName::read(name).part, part, "{name}");
            }
        }
    }
}

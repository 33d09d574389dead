//! The faces that the stock emotes ask for, mixed from those that an avatar has.

use crate::rig::{DialId, Expression};

const GROUP: &str = "face";

type Mix = &'static [(&'static str, f32)];

const STOCK: [(&str, Mix); 20] = [
    ("neutral", &[]),
    ("smile", &[("relaxed", 0.6)]),
    ("happy", &[("relaxed", 1.0), ("aa", 0.4)]),
    ("joy", &[("happy", 1.0), ("aa", 0.4)]),
    ("content", &[("relaxed", 1.0), ("blink", 1.0)]),
    ("laugh", &[("happy", 1.0), ("aa", 0.9), ("blink", 1.0)]),
    ("wink", &[("relaxed", 0.5), ("blinkLeft", 1.0), ("aa", 0.3)]),
    ("love", &[("happy", 1.0)]),
    ("surprised", &[("oh", 1.0)]),
    ("sad", &[("blink", 0.3), ("gaze_y", -0.6)]),
    ("cry", &[("sad", 1.0), ("aa", 0.7), ("blink", 1.0)]),
    ("angry", &[("blink", 0.3), ("ih", 0.8)]),
    ("determined", &[("angry", 0.6)]),
    ("shout", &[("angry", 1.0), ("aa", 0.9)]),
    ("displeased", &[("angry", 0.6), ("blink", 1.0)]),
    ("weary", &[("sad", 0.7), ("blink", 1.0)]),
    ("unsure", &[("sad", 0.6), ("blink", 0.2)]),
    ("thinking", &[("ou", 0.3), ("gaze_x", 1.0), ("gaze_y", 1.0)]),
    ("calm", &[("relaxed", 0.4), ("blink", 1.0)]),
    ("asleep", &[("oh", 0.4), ("blink", 1.0)]),
];

/// What takes the place of an expression that an avatar lacks.
const STAND_INS: [(&str, &str); 3] = [("relaxed", "happy"), ("happy", "relaxed"), ("blinkLeft", "blink")];

/// Each of the avatar's own `dials` by itself, and then every stock face that is not among them.
pub fn expressions(dials: &[(&str, DialId)]) -> Vec<Expression> {
    let expression = |name: &str, dials| Expression { dials, ..Expression::new(GROUP, name) };
    let find = |name: &str| dials.iter().find(|dial| dial.0 == name).map(|dial| dial.1);
    let stand_in = |name: &str| find(STAND_INS.iter().find(|pair| pair.0 == name)?.1);
    let mixed = |mix: Mix| {
        mix.iter().filter_map(|&(name, weight)| Some((find(name).or_else(|| stand_in(name))?, weight))).collect()
    };
    let own = dials.iter().filter(|(name, _)| !name.starts_with("gaze_"));
    let own = own.map(|&(name, dial)| expression(name, vec![(dial, 1.0)]));
    let stock = STOCK.iter().filter(|(name, _)| find(name).is_none()).map(|&(name, mix)| expression(name, mixed(mix)));
    own.chain(stock).collect()
}

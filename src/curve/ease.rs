//! Eases: maps from the share of time gone to the share of the way covered.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use super::bezier;
use crate::base::{Result, bail, names};

#[derive(Clone, Debug, Default)]
pub enum Ease {
    #[default]
    Linear,
    /// Holds the first value until the next key.
    Step,
    /// CSS's `cubic-bezier(x1, y1, x2, y2)`.
    Bezier([f64; 4]),
    /// A curve that starts slowly, applied to one or both ends.
    Family(fn(f64) -> f64, Ends),
    /// A script's function, tabulated over 0 to 1.
    Table(Arc<dyn EaseTable>),
}

/// An ease that is known by its values.
pub trait EaseTable: std::fmt::Debug + Send + Sync {
    /// The share of the way covered at `x`, which is from 0 to 1.
    fn covered(&self, x: f64) -> f64;
}

#[derive(Clone, Copy, Debug)]
pub enum Ends {
    In,
    Out,
    InOut,
}

/// Makes `back` overshoot by 10%.
const BACK_PULL: f64 = 1.70158;

const PLAIN: [(&str, Ease); 6] = [
    ("linear", Ease::Linear),
    ("step", Ease::Step),
    ("in", Ease::Bezier([0.42, 0.0, 1.0, 1.0])),
    ("out", Ease::Bezier([0.0, 0.0, 0.58, 1.0])),
    ("in_out", Ease::Bezier([0.42, 0.0, 0.58, 1.0])),
    ("ease", Ease::Bezier([0.25, 0.1, 0.25, 1.0])),
];

type Family = (&'static str, fn(f64) -> f64);

const FAMILIES: [Family; 10] = [
    ("sine", |x| 1.0 - libm::cos(x * FRAC_PI_2)),
    ("quad", |x| x * x),
    ("cubic", |x| x * x * x),
    ("quart", |x| x * x * x * x),
    ("quint", |x| x * x * x * x * x),
    ("expo", |x| libm::exp2(10.0 * x - 10.0)),
    ("circ", |x| 1.0 - (1.0 - x * x).sqrt()),
    ("back", |x| back(x, BACK_PULL)),
    ("elastic", |x| elastic(x, 3.0)),
    ("bounce", bounce),
];

fn back(x: f64, pull: f64) -> f64 {
    x * x * ((pull + 1.0) * x - pull)
}

/// `period` is in tenths of the segment.
fn elastic(x: f64, period: f64) -> f64 {
    libm::exp2(10.0 * x - 10.0) * libm::cos((10.0 * x - 10.0) * TAU / period)
}

/// A ball's arcs, last first; each is half as long and a quarter as high as the next.
fn bounce(x: f64) -> f64 {
    let (apex, half_length) = match 2.75 * (1.0 - x) {
        time if time < 1.0 => (time, 1.0),
        time if time < 2.0 => (time - 1.5, 0.5),
        time if time < 2.5 => (time - 2.25, 0.25),
        time => (time - 2.625, 0.125),
    };
    half_length * half_length - apex * apex
}

impl Ease {
    fn all() -> impl Iterator<Item = (String, Self)> {
        let families = FAMILIES.into_iter().flat_map(|(family, curve)| {
            // Each half of `in_out` is half as tall, so by convention these two swing harder there.
            let halved: fn(f64) -> f64 = match family {
                "back" => |x| back(x, BACK_PULL * 1.525),
                "elastic" => |x| elastic(x, 4.5),
                _ => curve,
            };
            [("in", curve, Ends::In), ("out", curve, Ends::Out), ("in_out", halved, Ends::InOut)]
                .map(|(prefix, curve, ends)| (format!("{prefix}_{family}"), Self::Family(curve, ends)))
        });
        PLAIN.into_iter().map(|(name, ease)| (name.to_owned(), ease)).chain(families)
    }

    pub fn names() -> impl Iterator<Item = String> {
        Self::all().map(|(name, _)| name)
    }

    pub fn named(name: &str) -> Result<Self> {
        static ALL: std::sync::LazyLock<Vec<(String, Ease)>> = std::sync::LazyLock::new(|| Ease::all().collect());
        Ok(ALL[names::position("ease", name, ALL.iter().map(|ease| ease.0.as_str()))?].1.clone())
    }

    pub fn bezier(controls: [f64; 4]) -> Result<Self> {
        if ![controls[0], controls[2]].iter().all(|x| (0.0..=1.0).contains(x)) {
            bail!("the first and third numbers of a Bézier ease are times, and must be from 0 to 1");
        }
        Ok(Self::Bezier(controls))
    }

    /// The share of the way covered at `x`, which is from 0 to 1.
    pub fn at(&self, x: f64) -> f64 {
        match self {
            Self::Table(table) => table.covered(x),
            _ if x <= 0.0 => 0.0,
            _ if x >= 1.0 => 1.0,
            Self::Linear => x,
            Self::Step => 0.0,
            &Self::Bezier([x1, y1, x2, y2]) => bezier::at(y1, y2, bezier::solve(x1, x2, x)),
            Self::Family(curve, Ends::In) => curve(x),
            Self::Family(curve, Ends::Out) => 1.0 - curve(1.0 - x),
            Self::Family(curve, Ends::InOut) if x < 0.5 => curve(2.0 * x) / 2.0,
            Self::Family(curve, Ends::InOut) => 1.0 - curve(2.0 - 2.0 * x) / 2.0,
        }
    }
}

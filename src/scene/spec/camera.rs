//! A camera, as a script describes it.

use glam::Vec3;

use crate::base::Origin;
use crate::curve::Curve;

/// Named views, as degrees of yaw (toward the figure's left) and of pitch (looking down).
pub const VIEWS: [(&str, [f32; 2]); 9] = [
    ("three_quarter", [28.0, 12.0]),
    ("front", [0.0, 0.0]),
    ("back", [180.0, 0.0]),
    ("left", [90.0, 0.0]),
    ("right", [-90.0, 0.0]),
    ("side", [-90.0, 0.0]),
    ("top", [0.0, 90.0]),
    ("bottom", [0.0, -90.0]),
    ("isometric", [45.0, 35.264]),
];

pub const FRAMINGS: [(&str, Framing); 4] =
    [("full", Framing::Full), ("bust", Framing::Bust), ("face", Framing::Face), ("canvas", Framing::Canvas)];

/// What the automatic camera takes in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub enum Framing {
    #[default]
    Full,
    Bust,
    Face,
    /// Exactly the canvas of a drawing.
    Canvas,
}

/// What the camera moves with.
#[derive(Clone, Default, PartialEq)]
pub enum FollowSpec {
    /// The figures, if they travel.
    #[default]
    Automatic,
    Nothing,
    /// An actor, or a joint or socket of one.
    Named(String),
    /// One of those after another, each from its time on.
    Keyed(Vec<(f64, String)>),
}

/// Whatever is left out is chosen so that the whole motion is in the picture.
#[derive(Clone, Default)]
pub struct CameraSpec {
    pub yaw: Option<Curve<f32>>,
    pub pitch: Option<Curve<f32>>,
    pub eye: Option<Curve<Vec3>>,
    pub target: Option<Curve<Vec3>>,
    /// The thing that a camera with an eye turns to look at. The target is then an offset from that.
    pub aim: Option<String>,
    /// Degrees that the camera turns anticlockwise about its line of sight.
    pub roll: Option<Curve<f32>>,
    /// The share of the picture's height by which it shakes.
    pub shake: Option<Curve<f32>>,
    /// Degrees from the bottom of the picture to the top.
    pub fov: Option<Curve<f32>>,
    pub orthographic: Option<bool>,
    /// Of an orthographic picture, in meters.
    pub height: Option<Curve<f32>>,
    pub zoom: Option<Curve<f32>>,
    pub follow: FollowSpec,
    pub framing: Framing,
    /// Whether a script or an option gave the framing.
    pub is_framing_chosen: bool,
    /// The share of the picture left clear on each side.
    pub margin: Option<f32>,
    /// The cameras that take over from it, each with its time, in order.
    pub cuts: Vec<(f64, CameraSpec)>,
    pub origin: Origin,
}

impl CameraSpec {
    /// Itself and those that it cuts to, each with the time from which it films.
    pub fn sequence(&self) -> impl Iterator<Item = (f64, &Self)> {
        [(f64::NEG_INFINITY, self)].into_iter().chain(self.cuts.iter().map(|(time, camera)| (*time, camera)))
    }

    /// The names of the things that it follows or looks at.
    pub fn names(&self) -> Vec<&String> {
        let followed = match &self.follow {
            FollowSpec::Named(name) => vec![name],
            FollowSpec::Keyed(keys) => keys.iter().map(|key| &key.1).collect(),
            FollowSpec::Automatic | FollowSpec::Nothing => Vec::new(),
        };
        followed.into_iter().chain(&self.aim).collect()
    }

    pub fn framing(framing: Framing) -> Self {
        Self { framing, is_framing_chosen: true, ..Self::default() }
    }
}

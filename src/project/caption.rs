//! Text as an actor: a drawing with a layer for each of its texts, or for each letter if those move.

use std::sync::Arc;

use glam::{Vec2, Vec4};

use crate::art::text::{EM, Fonts, Ink, Layout};
use crate::art::{ArtLayer, Artwork, LayerContent, Raster, check_layers};
use crate::base::{Color, Notes, Reference, Result, bail};
use crate::curve::{Curve, Ease, Space, Track, Value};
use crate::figure::{Attachment, Figure, LayerSettings, LayerSpec, Puppet, PuppetSpec};
use crate::frame::Style;
use crate::motion::{LetterMotion, LetterStyle};
use crate::rig::{Joint, JointId, Transform};
use crate::scene::{ActorSpec, Appearance, Pin};

/// The em in meters; and for pinned text, the largest em and width, in shares of the picture's shorter side.
const USUAL_SIZE: f32 = 0.2;
const PINNED_SIZE: f32 = 0.3;
const PINNED_WIDTH: f32 = 0.98;
/// The letters beyond which a caption from the command line is broken in two.
const LONGEST_LINE: usize = 12;

pub struct TextSpec {
    /// Each with the time from which it shows, in order.
    pub keys: Vec<(f64, String)>,
    /// The em. With a width, it is the most that the em may be.
    pub size: Option<f32>,
    pub width: Option<f32>,
    pub ink: Ink,
    /// Radians.
    pub arc: f32,
    pub letters: Option<LetterStyle>,
    /// As [`Pin::edge`].
    pub pin: Option<f32>,
}

/// A text that is drawn, and can be put in any number of shots.
pub struct Text {
    pub figure: Arc<Figure>,
    appearances: Vec<Appearance>,
    letters: Option<LetterMotion>,
    pin: Option<Pin>,
}

/// A layer, with the text that it belongs to and the joint that carries it.
struct Piece {
    raster: Raster,
    text: usize,
    joint: usize,
}

impl TextSpec {
    pub fn plain(keys: Vec<(f64, String)>) -> Self {
        let ink = Ink { color: Color::WHITE, outline_color: Style::OUTLINE, outline_width: Ink::OUTLINE_WIDTH };
        Self { keys, size: None, width: None, ink, arc: 0.0, letters: None, pin: None }
    }

    /// At the bottom of the picture. A long one is broken at the space nearest its middle.
    pub fn caption(words: &str) -> Self {
        let mut words = words.trim().to_owned();
        let middle = words.match_indices(' ').map(|(at, _)| at).min_by_key(|at| at.abs_diff(words.len() / 2));
        if let Some(at) = middle.filter(|_| words.chars().count() > LONGEST_LINE && !words.contains('\n')) {
            words.replace_range(at..=at, "\n");
        }
        Self { pin: Some(-1.0), ..Self::plain(vec![(0.0, words)]) }
    }

    /// The different texts, in the order in which they first show.
    fn texts(&self) -> Vec<&str> {
        let is_first =
            |(index, (_, text)): &(usize, &(f64, String))| self.keys[..*index].iter().all(|key| key.1 != *text);
        self.keys.iter().enumerate().filter(is_first).map(|(_, key)| key.1.as_str()).collect()
    }

    /// The em in meters, for text that is so many pixels wide.
    fn em(&self, pixels: f32) -> f32 {
        let fitted = self.width.or(self.pin.map(|_| PINNED_WIDTH)).map(|width| width * EM / pixels);
        let usual = if self.pin.is_some() { Some(PINNED_SIZE) } else { fitted.is_none().then_some(USUAL_SIZE) };
        let most = self.size.or(usual.filter(|_| self.width.is_none()));
        most.into_iter().chain(fitted).fold(f32::MAX, f32::min)
    }

    pub fn build(&self, mut fonts: Fonts, notes: &Notes) -> Result<Text> {
        check_layers(self.keys.len(), 0)?;
        let texts = self.texts();
        let mut pivots = vec![Vec2::ZERO];
        let mut counts = Vec::new();
        let mut pieces = Vec::new();
        // Half the size of the canvas, on whose middle each text is centered.
        let mut half = Vec2::ZERO;
        for (index, text) in texts.iter().enumerate() {
            let mut layout = Layout::new(text, &mut fonts)?;
            layout.bend(self.arc);
            let mut own = self.paint(&layout, &fonts, index, pivots.len())?;
            let grow = |[low, high]: [Vec2; 2], piece: &Piece| {
                [low.min(piece.raster.drawn[0]), high.max(piece.raster.drawn[1])]
            };
            // Pinned text is as tight as its letters, to leave the most room for the rest.
            let lines = if self.pin.is_some() && !own.is_empty() { [Vec2::MAX, Vec2::MIN] } else { layout.corners };
            let [low, high] = own.iter().fold(lines, grow);
            let middle = low.midpoint(high);
            half = half.max(high - middle);
            own.iter_mut().for_each(|piece| piece.raster.shift(-middle));
            pieces.append(&mut own);
            check_layers(pieces.len(), pieces.iter().map(|piece| piece.raster.image.pixels.len()).sum())?;
            counts.push(layout.letters.len());
            if self.letters.is_some() {
                pivots.extend(layout.letters.iter().map(|letter| letter.center - middle));
            }
        }
        if pieces.is_empty() {
            bail!("the text has nothing to draw");
        }

        let em = self.em(2.0 * half.x);
        let height = 2.0 * half.y * em / EM;
        let appearance = |text: usize| {
            let parts = (0..pieces.len()).filter(|&part| pieces[part].text == text).collect();
            let (times, shown): (_, Vec<Vec4>) =
                self.keys.iter().map(|key| (key.0, (key.1 == texts[text]).pack())).unzip();
            Appearance {
                visible: Curve::new(Track::uniform(times, shown, Space::Discrete, Ease::Linear)),
                ..Appearance::of(parts)
            }
        };
        let starts = |text: &&str| self.keys.iter().filter(|key| key.1 == *text).map(|key| key.0).collect();
        let timed = counts.into_iter().zip(texts.iter().map(starts));
        Ok(Text {
            appearances: (0..texts.len()).filter(|_| self.keys.len() > 1).map(appearance).collect(),
            letters: self.letters.map(|style| LetterMotion { style, size: em, period: 1.0, texts: timed.collect() }),
            pin: self.pin.map(|edge| Pin { edge, height }),
            figure: Arc::new(puppet(pieces, &pivots, half, height, notes)?),
        })
    }

    /// All the outlines come first, so that none covers a letter. `first_joint` is that of the first letter.
    fn paint(&self, layout: &Layout, fonts: &Fonts, text: usize, first_joint: usize) -> Result<Vec<Piece>> {
        if self.letters.is_none() {
            let fill = self.ink.paint(&layout.letters, fonts, false)?.fill;
            return Ok(Vec::from_iter(fill.map(|raster| Piece { raster, text, joint: 0 })));
        }
        check_layers(2 * layout.letters.len(), 0)?;
        let [mut outlines, mut fills] = [Vec::new(), Vec::new()];
        for (joint, letter) in (first_joint..).zip(layout.letters.chunks(1)) {
            let painted = self.ink.paint(letter, fonts, true)?;
            outlines.extend(painted.outline.map(|raster| Piece { raster, text, joint }));
            fills.extend(painted.fill.map(|raster| Piece { raster, text, joint }));
        }
        Ok(outlines.into_iter().chain(fills).collect())
    }
}

/// Points are from the middle of a canvas that reaches `half` each way. `height` is the canvas's, in meters.
fn puppet(pieces: Vec<Piece>, pivots: &[Vec2], half: Vec2, height: f32, notes: &Notes) -> Result<Figure> {
    let joint_name = |joint: usize| if joint == 0 { "text".to_owned() } else { format!("letter_{joint}") };
    let mut spec = PuppetSpec::plain(height, Some(half));
    if pivots.len() > 1 {
        let joint =
            |index: usize| Joint::new(joint_name(index), (index > 0).then_some(JointId::FIRST), Transform::IDENTITY);
        spec.joints = (0..pivots.len()).map(joint).collect();
        spec.pivots = pivots.iter().map(|pivot| pivot + half).collect();
    }
    let mut layers = Vec::new();
    for (index, Piece { mut raster, joint, .. }) in pieces.into_iter().enumerate() {
        let name = if index == 0 { "text".to_owned() } else { format!("text_{}", index + 1) };
        if joint > 0 {
            let attachment = Some(Attachment::Joint(Reference::to(&joint_name(joint))));
            let settings = LayerSettings { attachment, ..LayerSettings::default() };
            spec.layers.push(LayerSpec {
                layer: Reference::to(&name),
                settings,
                clip: None,
                swaps: Vec::new(),
                at: None,
            });
        }
        raster.shift(half);
        layers.push(ArtLayer::new(name, LayerContent::Picture(Some(raster))));
    }
    let pixels = (2.0 * half).to_array().map(|side| side.ceil() as usize);
    Puppet::new(&Artwork { size: 2.0 * half, ..Artwork::new(pixels, layers) }, &spec, false, notes)?.finish()
}

impl Text {
    /// Gives an actor of its figure its keys and its motion. A wave fits whole cycles into the shot's `duration`.
    /// The keys repeat if there is a `period`.
    pub fn perform(&self, actor: &mut ActorSpec, period: Option<f64>, duration: impl FnOnce() -> f64) {
        let repeating = |own: &Appearance| Appearance { visible: own.visible.clone().repeating(period), ..own.clone() };
        actor.appearances.extend(self.appearances.iter().map(repeating));
        actor.pin = self.pin;
        actor.is_solid &= self.pin.is_none();
        if let Some(mut letters) = self.letters.clone() {
            if let (LetterStyle::Wave, seconds @ 1e-3..) = (letters.style, duration()) {
                letters.period = seconds / seconds.round().max(1.0);
            }
            actor.motion.bottom = Some(Arc::new(letters));
        }
    }
}

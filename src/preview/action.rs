//! What a key or a click can ask for, and the one table of keys, from which the help is drawn too.

use std::path::PathBuf;

use egui::Key;
use glam::Vec2;

use super::edit::{Edit, KeyId, Posture};
use super::export::ExportChoice;
use crate::rig::JointId;
use crate::scene::{ActorId, Overlay};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PreviewMode {
    View,
    Perform,
    Pose,
    Rig,
}

#[derive(Clone)]
pub enum Action {
    Play,
    /// Frames, or with `NextMark` keys, forward or back.
    Step(i32),
    NextMark(i32),
    /// To the nearest frame, or to exactly a key's time.
    Seek(f64),
    Place(f64),
    Loop(Option<[f64; 2]>),
    /// Over the selected keys, or no longer.
    LoopSelection,
    Faster(i32),
    NextShot(i32),
    Shot(usize),
    NextActor,
    Choose(ActorId, Option<JointId>),
    /// An actor's name and a part's.
    Hide(String, String),
    /// In degrees, in half heights of the picture, and as a factor.
    Orbit(Vec2),
    Pan(Vec2),
    Zoom(f32),
    KeepView,
    Pin,
    /// An index into the named views; with none, the shot's own camera.
    View(Option<usize>),
    NextFraming,
    Overlay(Overlay),
    Chat,
    Help,
    DopeSheet,
    Snap,
    Export,
    ExportPanel,
    ExportAs(ExportChoice),
    /// Enters a mode, or leaves it if it is the present one.
    Mode(PreviewMode),
    Back,
    /// It asks first if there are edits.
    Quit,
    QuitNow {
        keeps_edits: bool,
    },
    /// A parameter's name and its value as typed; with none, its default.
    Set(String, Option<String>),
    Record,
    NewTake,
    Emote(usize),
    NextEmotes,
    Take(PathBuf),
    Select(Vec<KeyId>),
    SelectAll,
    Row(Option<String>),
    Edit(Edit),
    /// An edit that each later one takes the place of, until the drop.
    Drag(Edit),
    /// A pose that shows, and is written at the drop.
    Posture(Posture),
    /// The mouse has let go.
    Drop,
    /// Goes to the key or the frame that posing would change, and holds the camera still.
    BeginPosing,
    AddKey,
    /// The selected keys, or else the frame's stored pose.
    Delete,
    CopyPose,
    PastePose,
    MirrorPose,
    Undo,
    Redo,
    Keep,
    Reset,
    Say(String),
}

pub const OVERLAY_KEYS: [(Key, Overlay); 8] = [
    (Key::B, Overlay::Bones),
    (Key::M, Overlay::Reach),
    (Key::I, Overlay::Targets),
    (Key::K, Overlay::Contacts),
    (Key::T, Overlay::Trails),
    (Key::O, Overlay::Onion),
    (Key::G, Overlay::Ghost),
    (Key::U, Overlay::Curves),
];

pub const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

pub const HELP: [(&str, &[(&str, &str)]); 6] = [
    (
        "Time",
        &[
            ("Space", "play or pause"),
            ("Left Right", "a frame; with Shift, a key"),
            ("Home End", "the start, the end"),
            ("- =", "slower, faster"),
            ("Up Down", "another shot"),
            ("Tab", "another actor"),
            ("L", "loop the selected keys"),
        ],
    ),
    (
        "Looking",
        &[
            ("drag", "orbit; with Shift, pan"),
            ("wheel", "zoom"),
            ("1 to 9", "named views"),
            ("0", "the shot's own camera"),
            ("F", "frame all, bust or face"),
            ("C", "at chat size"),
            ("B M I K T O G", "overlays"),
            ("V", "keep the view as the camera"),
        ],
    ),
    (
        "Performing",
        &[
            ("P", "perform, or stop"),
            ("W A S D", "walk and turn; Shift runs"),
            ("1 to 9", "emotes; Tab for more"),
            ("R", "record, or punch in"),
            ("N", "stand ready for a new take"),
        ],
    ),
    (
        "Posing",
        &[
            ("J", "pose, or stop"),
            ("drag a dot", "pose this frame"),
            ("Ctrl+drag", "twist, or swivel a limb"),
            ("Ctrl+C V M", "copy, paste, mirror"),
            ("Delete", "clear this frame's pose"),
        ],
    ),
    (
        "Keys",
        &[
            ("D U", "dope sheet, curves"),
            ("drag a key", "move it; Shift selects more"),
            ("double click", "add a key; Insert too"),
            ("Delete", "delete the selected keys"),
            ("wheel", "zoom; right drag pans"),
            ("Y", "pin this version"),
        ],
    ),
    (
        "Keeping",
        &[
            ("Ctrl+S", "write the edits to the script"),
            ("Ctrl+Z", "undo; with Shift, redo"),
            ("E", "export what is on screen"),
            ("Ctrl+E", "platform, format and size"),
            ("Ctrl+Q", "quit"),
        ],
    ),
];

impl Action {
    /// `emotes_from` is the emote on the first digit, when performing.
    pub fn of_key(key: Key, shift: bool, control: bool, emotes_from: Option<usize>) -> Option<Self> {
        let step = |way| if shift { Self::NextMark(way) } else { Self::Step(way) };
        let digit = DIGITS.iter().position(|&digit| digit == key);
        Some(match key {
            Key::Z if control && shift => Self::Redo,
            Key::Z if control => Self::Undo,
            Key::Y if control => Self::Redo,
            Key::Q if control => Self::Quit,
            Key::S if control => Self::Keep,
            Key::A if control => Self::SelectAll,
            Key::C if control => Self::CopyPose,
            Key::V if control => Self::PastePose,
            Key::M if control => Self::MirrorPose,
            Key::E if control => Self::ExportPanel,
            _ if control => return None,
            Key::D if emotes_from.is_none() => Self::DopeSheet,
            Key::L => Self::LoopSelection,
            Key::V => Self::KeepView,
            Key::Y => Self::Pin,
            Key::Insert => Self::AddKey,
            Key::Space => Self::Play,
            Key::ArrowLeft => step(-1),
            Key::ArrowRight => step(1),
            Key::Home => Self::Seek(0.0),
            Key::End => Self::Seek(f64::MAX),
            Key::Minus => Self::Faster(-1),
            Key::Equals | Key::Plus => Self::Faster(1),
            Key::ArrowUp => Self::NextShot(-1),
            Key::ArrowDown => Self::NextShot(1),
            Key::Tab if emotes_from.is_some() => Self::NextEmotes,
            Key::Tab => Self::NextActor,
            Key::Num0 => Self::View(None),
            Key::F => Self::NextFraming,
            Key::C => Self::Chat,
            Key::H | Key::F1 | Key::Slash => Self::Help,
            Key::E => Self::Export,
            Key::P => Self::Mode(PreviewMode::Perform),
            Key::J => Self::Mode(PreviewMode::Pose),
            Key::R => Self::Record,
            Key::N => Self::NewTake,
            Key::Escape => Self::Back,
            Key::Delete | Key::Backspace => Self::Delete,
            _ if digit.is_some() => {
                emotes_from.zip(digit).map_or(Self::View(digit), |(first, digit)| Self::Emote(first + digit))
            }
            _ => Self::Overlay(OVERLAY_KEYS.iter().find(|overlay| overlay.0 == key)?.1),
        })
    }

    /// Whether holding its key does it again and again.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::Step(_) | Self::NextMark(_))
    }
}

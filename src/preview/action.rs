//! What a key or a click can ask for, and the one table of keys, from which the help is drawn too.

use minifb::Key;

use crate::scene::Overlay;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PreviewMode {
    View,
    Perform,
    Pose,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Play,
    /// Frames, or with `NextMark` keys, forward or back.
    Step(i32),
    NextMark(i32),
    Seek(f64),
    Faster(i32),
    NextShot(i32),
    Shot(usize),
    NextActor,
    /// An index into the named views; with none, the shot's own camera.
    View(Option<usize>),
    NextFraming,
    Overlay(Overlay),
    Chat,
    Help,
    Export,
    /// Enters a mode, or leaves it if it is the present one.
    Mode(PreviewMode),
    Back,
    Quit,
    /// A parameter's name and its value, as typed.
    Set(String, String),
    Type(String),
    Record,
    NewTake,
    Emote(usize),
    NextEmotes,
    Undo,
    Redo,
    ClearPose,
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
    [Key::Key1, Key::Key2, Key::Key3, Key::Key4, Key::Key5, Key::Key6, Key::Key7, Key::Key8, Key::Key9];

pub const HELP: [(&str, &[(&str, &str)]); 4] = [
    (
        "Time",
        &[
            ("Space", "play or pause"),
            ("Left Right", "a frame; with Shift, a key"),
            ("Home End", "the start, the end"),
            ("- =", "slower, faster"),
            ("Up Down", "another shot"),
            ("Tab", "another actor"),
            ("E", "export the shot as a GIF"),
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
            ("B M I K T O G U", "overlays"),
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
            ("drag a dot", "store it for this frame"),
            ("Delete", "clear this frame's pose"),
            ("Ctrl+Z", "undo; with Shift, redo"),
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
            _ if control => return None,
            Key::Space => Self::Play,
            Key::Left => step(-1),
            Key::Right => step(1),
            Key::Home => Self::Seek(0.0),
            Key::End => Self::Seek(f64::MAX),
            Key::Minus | Key::NumPadMinus => Self::Faster(-1),
            Key::Equal | Key::NumPadPlus => Self::Faster(1),
            Key::Up => Self::NextShot(-1),
            Key::Down => Self::NextShot(1),
            Key::Tab if emotes_from.is_some() => Self::NextEmotes,
            Key::Tab => Self::NextActor,
            Key::Key0 => Self::View(None),
            Key::F => Self::NextFraming,
            Key::C => Self::Chat,
            Key::H | Key::F1 | Key::Slash => Self::Help,
            Key::E => Self::Export,
            Key::P => Self::Mode(PreviewMode::Perform),
            Key::J => Self::Mode(PreviewMode::Pose),
            Key::R => Self::Record,
            Key::N => Self::NewTake,
            Key::Escape => Self::Back,
            Key::Delete | Key::Backspace => Self::ClearPose,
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

//! One actor carrying another, as a script asks for it.

use crate::base::Origin;
use crate::motion::Span;
use crate::rig::{Socket, Transform};

#[derive(Clone)]
pub struct HoldSpec {
    pub thing: String,
    pub socket: Socket,
    /// Where the thing sits on the socket. With none, a thing picked up within reach stays as the hand found it.
    pub grip: Option<Transform>,
    /// Whether the fingers of the hand that the socket is on close round the thing.
    pub closes_hand: bool,
    pub span: Span,
    pub origin: Origin,
}

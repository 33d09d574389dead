//! Hears of each click on X11. minifb only tells whether a button is down, which misses a tap on a touchpad.

use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use glam::Vec2;

/// One of the main button, which is over.
pub struct Click {
    pub began: Instant,
    pub at: Vec2,
}

/// Nothing comes of it on another window system.
pub fn listen(window: &minifb::Window) -> Receiver<Click> {
    let (sender, clicks) = mpsc::channel();
    let handle = window.get_window_handle() as usize as u32;
    #[cfg(target_os = "linux")]
    std::thread::spawn(move || x11::forward(handle, &sender));
    #[cfg(not(target_os = "linux"))]
    drop((sender, handle));
    clicks
}

#[cfg(target_os = "linux")]
mod x11 {
    use std::sync::mpsc::Sender;
    use std::time::Instant;

    use glam::Vec2;
    use x11rb::connection::Connection;
    use x11rb::protocol::Event;
    use x11rb::protocol::xinput::{ConnectionExt as _, Device, EventMask, XIEventMask};
    use x11rb::protocol::xproto::ConnectionExt as _;

    use super::Click;

    /// Only one client can ask for a window's presses, so these are the raw ones of the whole screen.
    pub fn forward(window: u32, sender: &Sender<Click>) -> Option<()> {
        let (server, _) = x11rb::connect(None).ok()?;
        let root = server.get_geometry(window).ok()?.reply().ok()?.root;
        server.xinput_xi_query_version(2, 2).ok()?.reply().ok()?;
        let mask = vec![XIEventMask::RAW_BUTTON_PRESS | XIEventMask::RAW_BUTTON_RELEASE];
        server
            .xinput_xi_select_events(root, &[EventMask { deviceid: Device::ALL_MASTER.into(), mask }])
            .ok()?
            .check()
            .ok()?;
        // A left-handed mouse has its buttons swapped after the raw event.
        let main =
            server.get_pointer_mapping().ok()?.reply().ok()?.map.iter().position(|&button| button == 1)? as u32 + 1;
        let pointer_in_window = || {
            let mut above = root;
            loop {
                let pointer = server.query_pointer(above).ok()?.reply().ok()?;
                match pointer.child {
                    _ if above == window => return Some(Vec2::new(pointer.win_x.into(), pointer.win_y.into())),
                    x11rb::NONE => return None,
                    child => above = child,
                }
            }
        };
        let mut click = None;
        loop {
            match server.wait_for_event().ok()? {
                Event::XinputRawButtonPress(event) if event.detail == main => {
                    let began = Instant::now();
                    click = pointer_in_window().map(|at| Click { began, at });
                }
                Event::XinputRawButtonRelease(event) if event.detail == main => {
                    click.take().map_or(Ok(()), |click| sender.send(click)).ok()?;
                }
                _ => {}
            }
        }
    }
}

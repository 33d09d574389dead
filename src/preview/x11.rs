//! What only X11 needs.

use winit::event::{DeviceEvent, ElementState};
use winit::window::Window;

/// A virtual mouse, as in VNC, turns its wheel by clicking buttons 4 to 7. winit counts both the press and the release.
pub fn is_wheel_release(event: &DeviceEvent) -> bool {
    cfg!(target_os = "linux") && matches!(event, DeviceEvent::Button { button: 4..=7, state: ElementState::Released })
}

/// A bare X server, such as Xvfb, has no window manager to give a window the keyboard.
#[cfg(target_os = "linux")]
pub fn focus_if_unmanaged(window: &Window) -> Option<()> {
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use x11rb::protocol::xproto::{ConnectionExt, EventMask, InputFocus};

    let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
    let (server, _) = x11rb::connect(None).ok()?;
    let own = handle.window as u32;
    let root = server.get_geometry(own).ok()?.reply().ok()?.root;
    let listened = server.get_window_attributes(root).ok()?.reply().ok()?.all_event_masks;
    if listened.contains(EventMask::SUBSTRUCTURE_REDIRECT) {
        return None;
    }
    server.map_window(own).ok()?;
    server.set_input_focus(InputFocus::POINTER_ROOT, own, x11rb::CURRENT_TIME).ok()?.check().ok()
}

#[cfg(not(target_os = "linux"))]
pub fn focus_if_unmanaged(_: &Window) -> Option<()> {
    None
}

/// winit would panic without it.
#[cfg(target_os = "linux")]
pub fn lacks_keyboard_library() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && xkbcommon_dl::x11::xkbcommon_x11_option().is_none()
}

#[cfg(not(target_os = "linux"))]
pub fn lacks_keyboard_library() -> bool {
    false
}

//! Files dropped on the window, by a small source of X11's drag-and-drop protocol, XDND.

use std::error::Error;
use std::path::Path;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt as _, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use crate::desktop::eventually;
use crate::{picture, with_still_scene};

fn drop_file(display: &str, window: &str, path: &Path) -> Result<(), Box<dyn Error>> {
    let (server, screen) = x11rb::connect(Some(display))?;
    let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (source, target, root) = (server.generate_id()?, window.parse()?, server.setup().roots[screen].root);
    server.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default())?;
    server.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME)?;
    let tell = |name: &str, [a, b, c, d]: [u32; 4]| {
        let message = ClientMessageEvent::new(32, target, atom(name), [source, a, b, c, d]);
        server.send_event(false, target, EventMask::NO_EVENT, message).unwrap().check()
    };
    let next_event = || eventually(|| server.poll_for_event().unwrap()).expect("the window does not answer");

    tell("XdndEnter", [5 << 24, atom("text/uri-list"), NONE, NONE])?;
    tell("XdndPosition", [0, 400 << 16 | 200, CURRENT_TIME, atom("XdndActionCopy")])?;
    let ask = std::iter::repeat_with(next_event).find_map(|event| match event {
        Event::SelectionRequest(ask) => Some(ask),
        _ => None,
    });
    let ask = ask.unwrap();
    let uri = format!("file://{}\r\n", path.display()).replace(' ', "%20");
    server.change_property8(PropMode::REPLACE, ask.requestor, ask.property, ask.target, uri.as_bytes())?;
    let answer = SelectionNotifyEvent {
        response_type: SELECTION_NOTIFY_EVENT,
        sequence: 0,
        time: ask.time,
        requestor: ask.requestor,
        selection: ask.selection,
        target: ask.target,
        property: ask.property,
    };
    server.send_event(false, ask.requestor, EventMask::NO_EVENT, answer)?;
    tell("XdndDrop", [0, CURRENT_TIME, 0, 0])?;
    // The source must live until the window has answered.
    while !matches!(next_event(), Event::ClientMessage(message) if message.type_ == atom("XdndFinished")) {}
    Ok(())
}

#[test]
fn a_dropped_file_opens_and_is_watched() {
    with_still_scene(|desktop, viewer| {
        desktop.write("notes.txt", "no scene");
        drop_file(&desktop.server.display, &viewer.window, &desktop.path("notes.txt")).unwrap();
        viewer.wait_for_picture("the error", picture::has_error_box);
        viewer.wait_for_title("still.toml");

        viewer.drag(1, [300, 100], [400, 100]);
        for corner in ["0 1 0", "1 3 0"] {
            let first = !desktop.path("copy.obj").exists();
            for name in ["my shape.obj", "copy.obj"] {
                desktop.write(name, format!("v -1 0 0\nv 1 0 0\nv {corner}\nf 1 2 3\n"));
            }
            if first {
                drop_file(&desktop.server.display, &viewer.window, &desktop.path("my shape.obj")).unwrap();
            }
            viewer.wait_for_title("my shape.obj");
            viewer.wait_to_show("copy.obj");
        }
    });
}

//! An X server of the test's own, and a bare window on it for a renderer to present to.
#![allow(dead_code, reason = "each test program uses a part of this")]

use std::ffi::CString;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::ptr::NonNull;
use std::sync::Arc;

use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle, XcbDisplayHandle,
    XcbWindowHandle,
};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, ImageFormat, WindowClass};
use x11rb::xcb_ffi::XCBConnection;

/// A child that ends with the test, also a failing one.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}; run scripts/setup")))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// It has no window manager, so windows open at the top left and have no frame.
pub struct Server {
    pub display: String,
    _process: Process,
}

impl Server {
    pub fn start() -> Self {
        let arguments = ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset"];
        let mut process =
            Process::start(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()));
        let number = BufReader::new(process.0.stdout.as_mut().unwrap()).lines().next();
        Self { display: format!(":{}", number.expect("Xvfb did not start").unwrap()), _process: process }
    }
}

/// The one window of a server.
pub struct Window {
    connection: XCBConnection,
    id: u32,
    _server: Server,
}

impl Window {
    pub fn open(size: [u32; 2]) -> Arc<Self> {
        let server = Server::start();
        let (connection, _) = XCBConnection::connect(Some(&CString::new(&*server.display).unwrap())).unwrap();
        let (id, root) = (connection.generate_id().unwrap(), connection.setup().roots[0].root);
        let [width, height] = size.map(|side| side as u16);
        let class = WindowClass::INPUT_OUTPUT;
        connection.create_window(0, id, root, 0, 0, width, height, 0, class, 0, &Default::default()).unwrap();
        connection.map_window(id).unwrap().check().unwrap();
        Arc::new(Self { connection, id, _server: server })
    }

    pub fn resize(&self, [width, height]: [u32; 2]) {
        let size = ConfigureWindowAux::new().width(width).height(height);
        self.connection.configure_window(self.id, &size).unwrap().check().unwrap();
    }

    /// What is on screen, in the form of `Image::rgba`.
    pub fn rgba(&self) -> Vec<u8> {
        let size = self.connection.get_geometry(self.id).unwrap().reply().unwrap();
        let image =
            self.connection.get_image(ImageFormat::Z_PIXMAP, self.id, 0, 0, size.width, size.height, !0);
        let bgrx = image.unwrap().reply().unwrap().data;
        bgrx.as_chunks().0.iter().flat_map(|&[b, g, r, _]| [r, g, b, 255]).collect()
    }
}

impl HasDisplayHandle for Window {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        let handle = XcbDisplayHandle::new(NonNull::new(self.connection.get_raw_xcb_connection()), 0);
        // SAFETY: the connection stays open as long as `self`.
        Ok(unsafe { DisplayHandle::borrow_raw(handle.into()) })
    }
}

impl HasWindowHandle for Window {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        let handle = XcbWindowHandle::new(self.id.try_into().unwrap());
        // SAFETY: the window goes only with the connection.
        Ok(unsafe { WindowHandle::borrow_raw(handle.into()) })
    }
}

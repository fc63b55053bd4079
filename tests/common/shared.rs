//! Renderers that pass from one test to the next, so that their pipelines are compiled only once.

use std::sync::Mutex;

use fogbank::{Options, Renderer};

use super::{devices, on_driver, validated_renderer};

/// A renderer is closed after this many tests. Validation then reports any object that one of them leaked.
const MAX_USES: u32 = 32;

struct Idle {
    options: Options,
    renderer: Renderer,
    uses: u32,
}

static POOL: Mutex<Vec<Idle>> = Mutex::new(Vec::new());

/// Runs `test` on each driver. It must not depend on a renderer's history, as memory statistics do.
pub fn on_each_driver(mut test: impl FnMut(&mut Renderer)) {
    devices().iter().for_each(|device| on_shared_driver(device, &Options::default(), &mut test));
}

/// Only the first driver's renderers are shared, so the others still validate every test's start and teardown.
pub fn is_shared(device: &str) -> bool {
    device == devices()[0]
}

/// A test that panics drops its renderer, so no later test inherits a fault.
pub fn on_shared_driver(device: &str, options: &Options, test: impl FnOnce(&mut Renderer)) {
    if !is_shared(device) {
        return on_driver(device, options, test);
    }
    println!("on {device}, shared");
    let (mut renderer, uses) = match take(options) {
        Some(idle) => (idle.renderer, idle.uses + 1),
        None => (validated_renderer(device, options), 1),
    };
    renderer.forget_warnings();
    test(&mut renderer);
    renderer.finish().unwrap_or_else(|error| panic!("{device}: {error}"));
    if uses < MAX_USES {
        POOL.lock().unwrap().push(Idle { options: options.clone(), renderer, uses });
    } else {
        renderer.close().unwrap_or_else(|error| panic!("{device}, after {uses} tests: {error}"));
    }
}

fn take(options: &Options) -> Option<Idle> {
    let mut pool = POOL.lock().unwrap();
    let index = pool.iter().rposition(|idle| idle.options == *options)?;
    Some(pool.remove(index))
}

//! Finds out why a window cannot be opened.

use std::{
    any::Any,
    fmt,
    panic::{self, AssertUnwindSafe},
};

use bevy::prelude::*;

/// Something that the machine lacks.
pub enum Missing {
    Display,
    WindowLibrary,
    Driver,
}

impl Missing {
    fn from_panic(payload: &(dyn Any + Send)) -> Option<Self> {
        let message = payload.downcast_ref::<String>()?;
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
        if mentions(&["LibraryOpenError", "libxkbcommon"]) {
            Some(Self::WindowLibrary)
        } else if mentions(&["Failed to build event loop"]) {
            Some(Self::Display)
        } else if mentions(&["Unable to find a GPU", "Failed to create wgpu surface"]) {
            Some(Self::Driver)
        } else {
            None
        }
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Display => "no display was found. On Linux, xvfb-run provides one.",
            Self::WindowLibrary => {
                "a library that windows need is missing. On Debian or Ubuntu:\n  \
                 sudo apt install libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0"
            }
            Self::Driver => {
                "no usable graphics driver was found. Install one with Vulkan, Metal or \
                 DirectX 12.\nOn Debian or Ubuntu, this works even without a graphics card:\n  \
                 sudo apt install libvulkan1 mesa-vulkan-drivers"
            }
        })
    }
}

/// Runs an app that needs a window.
///
/// Bevy reports a missing display or driver only by panicking, so those panics are caught and kept
/// quiet. Any other goes on as usual.
pub fn try_window(run: impl FnOnce() -> AppExit) -> Result<AppExit, Missing> {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if Missing::from_panic(panic.payload()).is_none() {
            report(panic);
        }
    }));
    panic::catch_unwind(AssertUnwindSafe(run)).map_err(|payload| {
        Missing::from_panic(&*payload).unwrap_or_else(|| panic::resume_unwind(payload))
    })
}

//! All that touches the browser: the exported viewer, input, workers and the frame loop.

mod check;
mod export;
mod frame_loop;
mod input;
mod inspecting;
mod js;
mod local;
mod mending;
mod opening;
mod recovery;
mod screen;
mod session;
mod shell;
mod slot;
mod sources;
mod text;
mod tools;
mod viewer;
mod workers;

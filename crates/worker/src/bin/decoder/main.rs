//! The worker's entry point.

#[cfg(target_arch = "wasm32")]
mod http;
#[cfg(target_arch = "wasm32")]
mod messages;

fn main() {
    #[cfg(target_arch = "wasm32")]
    messages::listen();
}

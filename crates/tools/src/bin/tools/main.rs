//! The tools worker's entry point.

#[cfg(target_arch = "wasm32")]
mod local;
#[cfg(target_arch = "wasm32")]
mod page;

fn main() {
    #[cfg(target_arch = "wasm32")]
    realmview_worker::browser::listen(|name, request, reader| Box::pin(page::run(name, request, reader)));
}

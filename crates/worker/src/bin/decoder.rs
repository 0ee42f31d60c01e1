//! The decoding worker's entry point.

fn main() {
    #[cfg(target_arch = "wasm32")]
    realmview_worker::browser::listen(|name, request, reader| {
        Box::pin(async move { realmview_worker::run(&name, &request, &*reader).await })
    });
}

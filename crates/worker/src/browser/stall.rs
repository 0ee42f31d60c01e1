//! Tells a stalled request from a slow one.

use std::cell::Cell;

use js_sys::{Date, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::BroadcastChannel;

/// However busy the other requests are.
const LONGEST_QUEUEING_SECONDS: u32 = 120;
const TELL_OTHERS_EVERY_MS: f64 = 500.0;

/// What arrives for any worker. A browser opens only a few connections to a host, and does not say whether a request is
/// still waiting for one, so silence counts only while nothing else moves.
struct Traffic {
    others: BroadcastChannel,
    arrivals: Cell<u32>,
    told_at_ms: Cell<f64>,
}

thread_local! {
    static TRAFFIC: Traffic = {
        let others = BroadcastChannel::new("realmview-traffic").unwrap_throw();
        let on_message = Closure::<dyn Fn()>::new(|| TRAFFIC.with(Traffic::count));
        others.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
        Traffic { others, arrivals: Cell::new(0), told_at_ms: Cell::new(0.0) }
    };
}

impl Traffic {
    fn count(&self) {
        self.arrivals.update(|count| count.wrapping_add(1));
    }
}

#[derive(Default)]
pub struct StallWatch {
    has_begun: Cell<bool>,
    silent_seconds: Cell<u32>,
}

impl StallWatch {
    pub fn note_arrival(&self) {
        self.has_begun.set(true);
        self.silent_seconds.set(0);
        TRAFFIC.with(|traffic| {
            traffic.count();
            if (Date::now() - traffic.told_at_ms.get()).abs() > TELL_OTHERS_EVERY_MS {
                traffic.told_at_ms.set(Date::now());
                let _ = traffic.others.post_message(&JsValue::NULL);
            }
        });
    }

    /// Ends after so many seconds of silence. It counts timers, so that a long decode or a suspended computer is none.
    pub async fn stalled(&self, patience_seconds: u32) {
        let arrivals = || TRAFFIC.with(|traffic| traffic.arrivals.get());
        let mut waited_seconds = 0;
        while self.silent_seconds.get() < patience_seconds {
            let before = arrivals();
            sleep(1000.0).await;
            waited_seconds += 1;
            let may_be_queued =
                !self.has_begun.get() && arrivals() != before && waited_seconds < LONGEST_QUEUEING_SECONDS;
            self.silent_seconds.update(|seconds| if may_be_queued { 0 } else { seconds + 1 });
        }
    }
}

/// In a worker or in the page.
pub async fn sleep(ms: f64) {
    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_name = setTimeout)]
        fn set_timeout(call: &JsValue, ms: f64);
    }
    let _ = JsFuture::from(Promise::new(&mut |resolve, _| set_timeout(&resolve, ms))).await;
}

//! Values, errors, time and listeners across the border to JavaScript.

use js_sys::{Array, Object};
use realmview_worker::{Failure, LoadError};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{AddEventListenerOptions, DomException, Event, EventTarget};

use crate::settings::Value;

pub fn window() -> web_sys::Window {
    js_sys::global().unchecked_into()
}

pub fn now_ms() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    pub fn log_error(message: &str);
}

pub fn error(message: impl AsRef<str>) -> JsValue {
    js_sys::Error::new(message.as_ref()).into()
}

pub fn abort_error(message: &str) -> JsValue {
    named_error("AbortError", message)
}

pub fn named_error(name: &str, message: &str) -> JsValue {
    DomException::new_with_message_and_name(message, name).map_or_else(|error| error, Into::into)
}

/// A `NetworkError` if the file did not arrive.
pub fn load_error(failed: &LoadError) -> JsValue {
    let message = failed.to_string();
    if failed.failure == Failure::Network { named_error("NetworkError", &message) } else { error(message) }
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}

/// Members that are `undefined` count as left out.
pub fn from_js(value: &JsValue) -> Value {
    // No call takes anything deeper or longer, and a caller's object may hold itself.
    const MAX_DEPTH: u32 = 4;
    const MAX_LENGTH: usize = 256;

    fn convert(value: &JsValue, depth: u32) -> Value {
        if let Some(value) = value.as_bool() {
            Value::Bool(value)
        } else if let Some(value) = value.as_f64() {
            Value::Number(value)
        } else if let Some(text) = value.as_string() {
            Value::Text(text)
        } else if let Some(url) = value.dyn_ref::<web_sys::Url>() {
            Value::Text(url.href())
        } else if !value.is_object() || depth == MAX_DEPTH {
            Value::Null
        } else if Array::is_array(value) || js_sys::ArrayBuffer::is_view(value) {
            Value::List(Array::from(value).iter().take(MAX_LENGTH).map(|item| convert(&item, depth + 1)).collect())
        } else {
            let member = |entry: JsValue| {
                let entry: Array = entry.unchecked_into();
                let value = Some(entry.get(1)).filter(|value| !value.is_undefined())?;
                Some((entry.get(0).as_string()?, convert(&value, depth + 1)))
            };
            let entries = Object::entries(value.unchecked_ref::<Object>());
            Value::Object(entries.iter().take(MAX_LENGTH).filter_map(member).collect())
        }
    }
    convert(value, 0)
}

/// Listens until it is dropped.
pub struct Listener {
    target: EventTarget,
    kind: &'static str,
    callback: Closure<dyn Fn(Event)>,
}

impl Listener {
    pub fn new<E: JsCast>(target: &EventTarget, kind: &'static str, handle: impl Fn(E) + 'static) -> Self {
        Self::boxed(target, kind, Box::new(move |event| handle(event.unchecked_into())))
    }

    fn boxed(target: &EventTarget, kind: &'static str, handle: Box<dyn Fn(Event)>) -> Self {
        let callback = Closure::wrap(handle);
        let options = AddEventListenerOptions::new();
        options.set_passive(false);
        let function = callback.as_ref().unchecked_ref();
        let _ = target.add_event_listener_with_callback_and_add_event_listener_options(kind, function, &options);
        Self { target: target.clone(), kind, callback }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.target.remove_event_listener_with_callback(self.kind, self.callback.as_ref().unchecked_ref());
    }
}

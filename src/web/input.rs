//! Turns the canvas's pointer, wheel and key events into gestures.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use glam::Vec2;
use web_sys::{Event, FocusOptions, HtmlCanvasElement, KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::js::Listener;
use super::shell::Shell;
use crate::scene::{Button, Input};

/// A press that moves less than this is a tap.
const TAP_SLOP_CSS_PX: f32 = 4.0;

#[derive(Default)]
struct Pointers {
    pressed: Vec<Press>,
    /// Whether the presses have become more than a tap.
    dragging: bool,
}

struct Press {
    id: i32,
    at: Vec2,
    button: Button,
}

impl Pointers {
    fn moved(&mut self, id: i32, to: Vec2) -> Option<Input> {
        let Some(index) = self.pressed.iter().position(|press| press.id == id) else {
            return Some(Input::Hover(Some(to)));
        };
        let Press { at: from, button, .. } = self.pressed[index];
        self.dragging |= from.distance(to) > TAP_SLOP_CSS_PX;
        if !self.dragging {
            return None;
        }
        self.pressed[index].at = to;
        Some(match self.pressed.iter().find(|press| press.id != id) {
            None => Input::Drag { from, to, button },
            Some(other) => {
                let scale = other.at.distance(to).max(1.0) / other.at.distance(from).max(1.0);
                Input::Pinch { from: from.midpoint(other.at), to: to.midpoint(other.at), scale }
            }
        })
    }

    fn released(&mut self, id: i32) -> Option<Input> {
        let Press { at, button, .. } = self.pressed.remove(self.pressed.iter().position(|press| press.id == id)?);
        (!self.dragging).then_some(Input::Tap { at, button })
    }
}

pub fn listen(canvas: &HtmlCanvasElement, shell: &Weak<Shell>) -> Vec<Listener> {
    canvas.set_tab_index(0);
    let _ = canvas.style().set_property("touch-action", "none");
    let pointers = Rc::new(RefCell::new(Pointers::default()));

    let on_pointer = |kind, handle: fn(&mut Pointers, &PointerEvent, &HtmlCanvasElement) -> Option<Input>| {
        let (pointers, shell, target) = (Rc::clone(&pointers), shell.clone(), canvas.clone());
        Listener::new(canvas, kind, move |event: PointerEvent| {
            let input = handle(&mut pointers.borrow_mut(), &event, &target);
            send(&shell, input);
        })
    };
    let on_key = |kind, down| {
        let shell = shell.clone();
        Listener::new(canvas, kind, move |event: KeyboardEvent| key(&shell, &event, down))
    };
    let (on_wheel, on_blur, target) = (shell.clone(), shell.clone(), canvas.clone());
    vec![
        on_pointer("pointerdown", press),
        on_pointer("pointermove", |pointers, event, canvas| pointers.moved(event.pointer_id(), point(event, canvas))),
        on_pointer("pointerup", |pointers, event, _| pointers.released(event.pointer_id())),
        on_pointer("pointercancel", |pointers, event, _| pointers.released(event.pointer_id()).and(None)),
        on_pointer("pointerleave", |_, event, _| (event.pointer_type() != "touch").then_some(Input::Hover(None))),
        Listener::new(canvas, "wheel", move |event: WheelEvent| {
            event.prevent_default();
            let per_notch = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 100.0 } else { 3.0 };
            let notches = (-event.delta_y() / per_notch).clamp(-10.0, 10.0) as f32;
            send(&on_wheel, Some(Input::Wheel { at: point(&event, &target), notches }));
        }),
        Listener::new(canvas, "contextmenu", |event: Event| event.prevent_default()),
        on_key("keydown", true),
        on_key("keyup", false),
        Listener::new(canvas, "blur", move |_: Event| {
            on_blur.upgrade().map(|shell| shell.keys.take());
        }),
    ]
}

fn press(pointers: &mut Pointers, event: &PointerEvent, canvas: &HtmlCanvasElement) -> Option<Input> {
    let _ = canvas.set_pointer_capture(event.pointer_id());
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    let _ = canvas.focus_with_options(&options);
    let button = if event.button() == 0 { Button::Primary } else { Button::Secondary };
    pointers.pressed.retain(|press| press.id != event.pointer_id());
    pointers.dragging = !pointers.pressed.is_empty();
    pointers.pressed.push(Press { id: event.pointer_id(), at: point(event, canvas), button });
    None
}

fn key(shell: &Weak<Shell>, event: &KeyboardEvent, down: bool) {
    let Some(shell) = shell.upgrade() else { return };
    let code = event.code();
    // The browser's shortcuts stay its own; on macOS a key pressed with Command never comes up.
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        shell.keys.take();
        return;
    }
    if code.starts_with("Arrow") || code.starts_with("Page") || code == "Space" {
        event.prevent_default();
    }
    shell.keys.borrow_mut().set(&code, down);
    if down && !event.repeat() {
        shell.input(Input::Key(code));
    }
    shell.wake();
}

fn send(shell: &Weak<Shell>, input: Option<Input>) {
    if let (Some(shell), Some(input)) = (shell.upgrade(), input) {
        shell.input(input);
    }
}

fn point(event: &MouseEvent, canvas: &HtmlCanvasElement) -> Vec2 {
    let bounds = canvas.get_bounding_client_rect();
    Vec2::new((f64::from(event.client_x()) - bounds.left()) as f32, (f64::from(event.client_y()) - bounds.top()) as f32)
}

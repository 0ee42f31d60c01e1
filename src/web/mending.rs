//! Makes a map whole once its missing files can be had again, or after one was replaced on the host.
//!
//! The map is opened a second time, out of sight, and takes the place of the first when its view has loaded. So no part
//! of a scene needs a way to take back a failure, or what it built on one.

use std::{ops::ControlFlow, rc::Rc};

use futures_util::future::join_all;
use realmview_worker::browser::sleep;
use realmview_worker::retry::{Recheck, Trouble};

use super::js::{self, from_js, to_js};
use super::opening::{Loaded, Request};
use super::session::{Session, Troubles};
use super::shell::Shell;
use crate::scene::{Keys, Tick};
use crate::stream::{Host, Task};

const FIRST_PAUSE_MS: f64 = 500.0;
const PAUSE_GROWTH: f64 = 1.4;
const LONGEST_PAUSE_MS: f64 = 300_000.0;
const RECHECKS_A_ROUND: usize = 4;

#[derive(Default)]
pub struct Mending {
    state: State,
    /// Since the map was last whole.
    rounds: i32,
    /// An `open` that failed for want of a file, and left nothing on show.
    failed_open: Option<(Request, Rc<Session>)>,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    /// Gives whether a file is back.
    Rechecking(Task<bool>),
    /// The browser is online again.
    Due,
    Opening(Task<Option<Loaded>>),
    Loading(Box<Loaded>),
}

impl Mending {
    pub fn after_failed_open(&mut self, request: Request, session: Rc<Session>) {
        self.failed_open = Some((request, session));
    }

    pub fn hurry(&mut self) {
        if let State::Rechecking(_) = self.state {
            (self.state, self.rounds) = (State::Due, 0);
        }
    }
}

impl Shell {
    /// Takes the next step. True while a better picture is on its way.
    pub fn mend(self: &Rc<Self>, tick: &Tick) -> bool {
        if self.source.borrow().is_opening() {
            return false;
        }
        // Out of its cell, since showing a map tells listeners, who may open another.
        let Mending { mut state, mut rounds, failed_open } = self.mending.take();
        let shown = self.shown.borrow().as_ref().map(|shown| Rc::clone(&shown.session));
        let Some(session) = shown.or(failed_open.as_ref().map(|(_, session)| Rc::clone(session))) else { return false };
        let troubles = &session.troubles;
        if self.is_due(&mut state, troubles) {
            if let Some((request, _)) = failed_open {
                self.open_unasked(request);
                self.mending.borrow_mut().rounds = rounds;
                return true;
            }
            // Should this come to nothing, there is still something to mend.
            if !troubles.lacks_files() {
                troubles.note(Trouble::for_later());
            }
            state = self.reopen(Session::new(self, 0));
        }
        let mut state = match self.advance(state, tick) {
            ControlFlow::Continue(state) => state,
            ControlFlow::Break(fresh) => {
                self.mending.borrow_mut().rounds = if fresh.shown.session.troubles.lacks_files() { rounds } else { 0 };
                self.replace_shown(*fresh);
                return true;
            }
        };
        if matches!(state, State::Idle) && troubles.lacks_files() {
            let pause_ms = (FIRST_PAUSE_MS * PAUSE_GROWTH.powi(rounds)).min(LONGEST_PAUSE_MS);
            (state, rounds) = (State::Rechecking(session.loader().spawn(recheck(session, pause_ms))), rounds + 1);
        }
        let is_busy = matches!(state, State::Opening(_) | State::Loading(_));
        self.mending.replace(Mending { state, rounds, failed_open });
        is_busy
    }

    /// Whether to open the map again now.
    fn is_due(&self, state: &mut State, troubles: &Troubles) -> bool {
        match state {
            State::Idle => troubles.has_replaced_file.take() || (self.has_unfit_textures() && !troubles.lacks_files()),
            State::Rechecking(task) => {
                let is_back = task.take().inspect(|_| *state = State::Idle);
                troubles.has_replaced_file.take() || is_back == Some(true)
            }
            State::Due => true,
            State::Opening(_) | State::Loading(_) => false,
        }
    }

    /// Takes a second opening on, and breaks with it once it is fit to show.
    fn advance(self: &Rc<Self>, state: State, tick: &Tick) -> ControlFlow<Box<Loaded>, State> {
        let mut fresh = match state {
            State::Opening(mut task) => match task.take() {
                None => return ControlFlow::Continue(State::Opening(task)),
                Some(None) => return ControlFlow::Continue(State::Idle),
                Some(Some(loaded)) => Box::new(loaded),
            },
            State::Loading(fresh) => fresh,
            other => return ControlFlow::Continue(other),
        };
        let has_loaded = self.keep_up(&mut fresh, tick);
        let session = &fresh.shown.session;
        ControlFlow::Continue(match session.restart() {
            Some(session) => self.reopen(session),
            None if !has_loaded => State::Loading(fresh),
            // It would show less than the map on show does.
            None if session.troubles.lacks_files() && !js::window().navigator().on_line() => State::Idle,
            None => return ControlFlow::Break(fresh),
        })
    }

    /// After a loss, the browser can fall back on a lesser device.
    pub fn has_unfit_textures(&self) -> bool {
        !self.recovery.has_bc.get() && self.shown.borrow().as_ref().is_some_and(|shown| shown.needs_bc)
    }

    fn reopen(self: &Rc<Self>, session: Rc<Session>) -> State {
        let (shell, loader) = (Rc::clone(self), session.loader());
        let request = Request::of_map(self.shown.borrow().as_ref().map(|shown| shown.map.name.clone()));
        State::Opening(loader.spawn(async move { shell.load_map(&request, session).await.ok() }))
    }

    /// Has the fresh scene load what the visitor is looking at, and tells whether it has.
    fn keep_up(&self, fresh: &mut Loaded, tick: &Tick) -> bool {
        let scene = &mut fresh.shown.scene;
        if let Some(shown) = self.shown.borrow().as_ref().filter(|shown| shown.is_steered) {
            let view = shown.scene.view();
            if fresh.last_view.replace(view) != Some(view) {
                let _ = scene.look(&from_js(&to_js(&view)));
            }
        }
        scene.update(&Tick { keys: &Keys::default(), ..*tick }).pending == 0
    }

    fn replace_shown(&self, mut fresh: Loaded) {
        if let Some(earlier) = self.shown.take().filter(|earlier| earlier.is_steered) {
            fresh.shown.is_steered = true;
            fresh.shown.scene.take_over(earlier.scene);
        }
        self.wake();
        self.show(fresh);
    }
}

async fn recheck(session: Rc<Session>, pause_ms: f64) -> bool {
    sleep(pause_ms).await;
    let now_ms = js_sys::Date::now();
    let unfetched = &session.troubles.unfetched;
    let due: Vec<Recheck> =
        unfetched.borrow().iter().filter(|it| it.not_before_ms <= now_ms).take(RECHECKS_A_ROUND).cloned().collect();
    let run = |recheck| session.run(Recheck::NAME, &postcard::to_allocvec(recheck).unwrap_or_default(), None);
    let mut is_back = false;
    for (recheck, reply) in due.iter().zip(join_all(due.iter().map(run)).await) {
        let next: Option<Option<Recheck>> = reply.ok().and_then(|reply| postcard::from_bytes(&reply).ok());
        is_back |= matches!(next, Some(None));
        unfetched.borrow_mut().retain(|known| known.url() != recheck.url());
        unfetched.borrow_mut().push(next.flatten().unwrap_or_else(|| recheck.clone()));
    }
    is_back
}

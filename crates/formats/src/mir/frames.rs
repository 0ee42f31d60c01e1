//! Which images of an actor's library make up each of its actions.

use serde::{Deserialize, Serialize};
use zerocopy::little_endian::I32;
use zerocopy::{FromBytes, Immutable, KnownLayout, Unaligned};

use crate::limits::MAX_ACTIONS;
use crate::{Result, read};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Animation {
    pub start: u32,
    pub count: u16,
    /// From one direction's first image to the next's; 0 where the actor looks the same from all sides.
    pub stride: u16,
    pub frame_ms: u16,
    pub reverse: bool,
    pub additive: bool,
}

impl Animation {
    pub const fn new(start: u32, count: u16, stride: u16, frame_ms: u16) -> Self {
        Self { start, count, stride, frame_ms, reverse: false, additive: false }
    }

    /// Directions run clockwise from up. `frame` wraps around.
    pub fn image(&self, direction: u8, frame: u32) -> u32 {
        let (first, frame) =
            (self.start + u32::from(self.stride) * u32::from(direction), frame % u32::from(self.count));
        if self.reverse { first.saturating_sub(frame) } else { first + frame }
    }
}

/// The actions that a viewer shows, of those in a `.Lib` v3.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrameSet {
    pub stand: Option<Animation>,
    pub walk: Option<Animation>,
}

#[derive(FromBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
struct Action {
    action: u8,
    start: I32,
    count: I32,
    skip: I32,
    frame_ms: I32,
    effect_layer: [I32; 4],
    reverse: u8,
    additive: u8,
}

impl Action {
    fn animation(&self) -> Option<Animation> {
        let positive = |value: I32| u16::try_from(value.get()).ok().filter(|value| *value > 0);
        Some(Animation {
            start: self.start.get().try_into().ok()?,
            count: positive(self.count)?,
            stride: self.count.get().checked_add(self.skip.get())?.try_into().ok()?,
            frame_ms: positive(self.frame_ms)?,
            reverse: self.reverse != 0,
            additive: self.additive != 0,
        })
    }
}

impl FrameSet {
    pub(super) const MAX_BYTES: u64 = 4 + MAX_ACTIONS * size_of::<Action>() as u64;

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let count = super::u32_at(bytes, "the frame set", 0)?.into();
        read::at_most("the frame set's length", count, MAX_ACTIONS)?;
        let actions: &[Action] = read::records(bytes, "the frame set", 4, count)?;
        let find = |number| actions.iter().find(|it| it.action == number).and_then(Action::animation);
        Ok(Self { stand: find(0), walk: find(1) })
    }
}

use glam::IVec2;
use realmview_formats::mir::Animation;
use realmview_formats::mir::draw::TICK_MS;

use crate::mir::load::{Kit, Source};

const MOST_AT_ONCE: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skill {
    FlameBurst,
    Lightning,
    HealingRing,
}

impl Skill {
    /// Always ours: which image of a client's library belongs to which spell is in no file.
    pub const SOURCE: Source = Source::Ours(Kit::Named("Magic"), 0);

    pub fn animation(self) -> Animation {
        let (start, count) = [(0, 12), (12, 8), (20, 12)][self as usize];
        Animation::new(start, count, 0, TICK_MS as u16)
    }

    pub fn light_color(self) -> [u8; 3] {
        [[255, 180, 120], [120, 180, 255], [150, 255, 170]][self as usize]
    }
}

struct Effect {
    skill: Skill,
    cell: IVec2,
    /// Not set until its first image is here, so that loading does not eat into it.
    started_ms: Option<u32>,
}

#[derive(Default)]
pub struct Effects(Vec<Effect>);

impl Effects {
    pub fn cast(&mut self, skill: Skill, cell: IVec2) {
        if self.0.len() == MOST_AT_ONCE {
            self.0.remove(0);
        }
        self.0.push(Effect { skill, cell, started_ms: None });
    }

    /// Has `show` draw a frame of each effect that is not over. It tells whether the image had loaded.
    pub fn play(&mut self, clock_ms: u32, mut show: impl FnMut(Skill, IVec2, u32) -> bool) {
        self.0.retain_mut(|effect| {
            let frame = effect.started_ms.map_or(0, |started_ms| clock_ms.wrapping_sub(started_ms) / TICK_MS);
            let is_playing = frame < effect.skill.animation().count.into();
            if is_playing && show(effect.skill, effect.cell, frame) {
                effect.started_ms.get_or_insert(clock_ms);
            }
            is_playing
        });
    }
}

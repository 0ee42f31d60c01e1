//! The player, the other actors, effects and their names.

use std::rc::Rc;

use glam::IVec2;
use realmview_formats::mir::{Animation, CELL_SIZE_PX, Rect, draw};
use realmview_worker::mir::{Blend, Color, Detail};

use super::Composer;
use crate::mir::actors::{Actor, Effects, Gait, Look, OutfitPart, Pose, Role, Skill, Wardrobe};
use crate::mir::camera::cell_at;
use crate::mir::display::{Fill, Name, Part, Quad};
use crate::mir::load::{Libraries, Lookup, Source, Sprite};

/// 0.4, of 255.
const GHOST_OPACITY: u8 = 102;
/// The size and the colour of a light.
const PLAYERS_TORCH: (u8, [u8; 3]) = (4, [240; 3]);
const NPC_LIGHT: (u8, [u8; 3]) = (9, [120; 3]);
const EFFECT_LIGHT_SIZE: u8 = 3;
/// How far an actor's images can reach from its cell.
const FIGURE_CELLS: IVec2 = IVec2::new(4, 8);
const WHITE: Color = [255; 4];
const NPC_GREEN: Color = [0, 255, 0, 255];

pub struct Target {
    pub role: Role,
    pub cell: IVec2,
    name: Rc<str>,
    anchor_px: IVec2,
    quad: Quad,
}

impl Target {
    pub fn under(targets: &[Self], map_px: IVec2) -> Option<&Self> {
        let by_art = targets.iter().filter(|target| target.quad.covers(map_px)).max_by_key(|target| target.anchor_px.y);
        by_art.or_else(|| targets.iter().rfind(|target| target.cell == cell_at(map_px.as_dvec2())))
    }
}

fn frames_facing(animation: Animation, direction: u8) -> impl Iterator<Item = u32> {
    (0..animation.count.into()).map(move |frame| animation.image(direction, frame))
}

impl Composer<'_> {
    fn actor_light(&mut self, anchor_px: IVec2, (size, color): (u8, [u8; 3])) {
        self.light(draw::light_ellipse(anchor_px + IVec2::new(16, 9), size), color);
    }

    /// With `loads_all_directions`, turning later costs no wait.
    fn posed(&mut self, look: Look, pose: Pose, loads_all_directions: bool) -> Option<Sprite> {
        let animation = look.gaits[pose.gait as usize];
        let (image, waits) = (pose.image(animation, self.clock_ms), self.sprites.waits());
        let will_move = self.is_clock_running() || pose.gait != Gait::Stand;
        let directions = (0..8).filter(|direction| will_move && loads_all_directions && *direction != pose.direction);
        let directions = directions.chain(will_move.then_some(pose.direction));
        let sprite =
            self.frame(look.source, image, directions.flat_map(|direction| frames_facing(animation, direction)));
        // Rather an old pose than a gap, while a new one loads.
        let standing =
            (0..8).flat_map(|turn| frames_facing(look.gaits[Gait::Stand as usize], (pose.direction + turn) % 8));
        sprite.or_else(|| {
            standing
                .take_while(|_| self.sprites.waits() > waits)
                .find_map(|image| self.sprites.peek(look.source, image))
        })
    }

    pub fn crowd(&mut self, actors: &[Actor], libraries: &Libraries) {
        let in_sight = self.view_cells.grown(FIGURE_CELLS, FIGURE_CELLS);
        let reach = Self::LIGHT_REACH_CELLS.max(FIGURE_CELLS + Actor::REACH);
        let within_reach = self.view_cells.grown(reach, reach);
        for actor in actors.iter().filter(|actor| within_reach.contains(actor.wish)) {
            let Some(pose) = actor.pose(self.clock_ms, self.regions) else { continue };
            self.is_animated |= actor.role != Role::Item;
            if actor.role == Role::Npc {
                self.actor_light(pose.anchor_px(), NPC_LIGHT);
            }
            if in_sight.contains(pose.to) {
                self.actor(actor, pose, libraries);
            }
        }
    }

    fn actor(&mut self, actor: &Actor, pose: Pose, libraries: &Libraries) {
        let mut look = actor.look;
        if let Some(own) = libraries.frame_set(look.source).filter(|_| actor.role != Role::Item) {
            let stand = own.stand.unwrap_or(look.gaits[0]);
            // A monster with actions of its own, and no walk among them, has no such images.
            let walk = own.walk.or(own.stand).unwrap_or(look.gaits[1]);
            look.gaits = [stand, walk, walk];
        }
        let Some(Sprite { shape, bitmap }) = self.posed(look, pose, false) else { return };
        let anchor_px = pose.anchor_px();
        let (offset, row) = match actor.role {
            Role::Item => ((CELL_SIZE_PX - shape.size()) / 2, i32::MIN),
            Role::Npc | Role::Monster => (shape.offset(), pose.row()),
        };
        let quad = self.sprite(
            Rect::at(anchor_px + offset, shape.size()),
            bitmap,
            Part::Actor,
            look.gaits[pose.gait as usize].additive,
        );
        if quad.rect.overlaps(self.view_px) {
            let cell = if pose.progress < 0.5 { pose.from } else { pose.to };
            self.targets.push(Target {
                role: actor.role,
                cell,
                name: Rc::clone(&actor.name),
                anchor_px,
                quad: quad.clone(),
            });
            self.figures.push((row, quad));
        }
    }

    /// Gives the quads of the ghost, which follow all rows.
    pub fn player(&mut self, pose: Pose, wardrobe: &Wardrobe, has_moved: bool) -> Vec<Quad> {
        let (outfit, has_ghost) = (self.settings.player, self.settings.layers.ghost);
        self.actor_light(pose.anchor_px(), PLAYERS_TORCH);
        let mut ghost = Vec::new();
        let is_in_sight = self.view_cells.grown(FIGURE_CELLS, FIGURE_CELLS).contains(pose.to);
        let is_worn = |part: &OutfitPart| match part {
            OutfitPart::Wings => outfit.wings,
            OutfitPart::Weapon => outfit.weapon,
            _ => true,
        };
        for part in OutfitPart::order(pose.direction).into_iter().filter(is_worn).filter(|_| is_in_sight) {
            let Some(look) = wardrobe.player(part, outfit.mounted) else { continue };
            let Some(Sprite { shape, bitmap }) = self.posed(look, pose, has_moved) else { continue };
            self.is_animated = true;
            let rect = Rect::at(pose.anchor_px() + shape.offset(), shape.size());
            let quad = self.sprite(rect, Rc::clone(&bitmap), Part::Actor, part == OutfitPart::Wings);
            match part {
                // Drawn in both passes, additive wings would be twice as bright.
                OutfitPart::Wings if has_ghost => ghost.push(quad),
                OutfitPart::Mount | OutfitPart::Body | OutfitPart::Head if has_ghost => {
                    let blend = if let Source::Ours(..) = look.source { Blend::Faded } else { Blend::Opacity };
                    ghost.push(Quad { fill: Fill::Image(bitmap, blend(GHOST_OPACITY)), ..quad.clone() });
                    self.figures.push((pose.row(), quad));
                }
                _ => self.figures.push((pose.row(), quad)),
            }
        }
        ghost
    }

    /// Over a coarse level there are no rows to put the actors between.
    pub fn figures_on_top(&mut self) {
        let figures = self.figures_by_row();
        self.list.objects.extend(figures.map(|(_, quad)| quad));
    }

    pub fn effects(&mut self, effects: &mut Effects) {
        effects.play(self.clock_ms, |skill, cell, frame| {
            self.is_animated = true;
            if !self.settings.layers.effects {
                return true;
            }
            let images =
                frames_facing(skill.animation(), 0).map(|image| self.sprites.get(Skill::SOURCE, image, Detail::FULL));
            let images: Vec<Lookup> = images.collect();
            if let Lookup::Ready(Sprite { shape, bitmap }) = images[frame as usize].clone() {
                let rect = Rect::at(cell * CELL_SIZE_PX + shape.offset(), shape.size());
                self.list.objects.push(self.sprite(rect, bitmap, Part::Effect, true));
                self.actor_light(cell * CELL_SIZE_PX, (EFFECT_LIGHT_SIZE, skill.light_color()));
            }
            !matches!(images[frame as usize], Lookup::Loading)
        });
    }

    pub fn hovered_name(&mut self, map_px: IVec2) {
        if let Some(Target { role, name, anchor_px, .. }) = Target::under(&self.targets, map_px) {
            self.name(*role, &Rc::clone(name), *anchor_px);
        }
    }

    /// An NPC's name breaks into lines at `_`, and its first line is green.
    pub(super) fn name(&mut self, role: Role, name: &str, anchor_px: IVec2) {
        let lines: Vec<&str> = name.split(|letter| letter == '_' && role == Role::Npc).collect();
        let middle = (lines.len() - 1) as f32 / 2.0;
        self.list.names.extend(lines.into_iter().enumerate().map(|(nth, text)| Name {
            text: text.to_owned(),
            center_px: anchor_px + IVec2::new(25, -10),
            line: nth as f32 - middle,
            color: if nth == 0 && role == Role::Npc { NPC_GREEN } else { WHITE },
        }));
    }
}

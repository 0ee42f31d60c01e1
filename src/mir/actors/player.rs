use glam::IVec2;

use super::{Gait, Pose, STEP_MS, direction_of, path, step_toward};

/// Two keys meant as a diagonal never go down at quite the same time.
const SECONDS_FOR_A_SECOND_KEY: f64 = 0.06;

/// What the keys ask for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Steer {
    pub direction: u8,
    pub runs: bool,
}

pub struct Player {
    pub pose: Pose,
    /// Kept until it has been acted on, since a key can be up again by then.
    steer: Option<Steer>,
    steered_seconds: f64,
    goal: Option<IVec2>,
    /// The last cell comes first.
    route: Vec<IVec2>,
}

impl Player {
    pub fn at(cell: IVec2) -> Self {
        Self { pose: Pose::standing(cell, 4), steer: None, steered_seconds: 0.0, goal: None, route: Vec::new() }
    }

    pub fn is_busy(&self) -> bool {
        self.pose.gait != Gait::Stand || self.steer.is_some() || self.goal.is_some()
    }

    pub fn goal(&self) -> Option<IVec2> {
        self.goal
    }

    /// For the next step.
    pub fn steer(&mut self, steer: Steer) {
        (self.steer, self.goal) = (Some(steer), None);
        self.route.clear();
    }

    pub fn go_to(&mut self, goal: IVec2) {
        (self.steer, self.goal) = (None, Some(goal));
        self.route.clear();
    }

    pub fn face(&mut self, cell: IVec2) {
        if let Some(direction) = direction_of(cell - self.pose.to).filter(|_| self.pose.gait == Gait::Stand) {
            self.pose.direction = direction;
        }
    }

    /// The cell ahead by `cells`.
    pub fn ahead(&self, cells: i32) -> IVec2 {
        self.pose.to + step_toward(self.pose.direction) * cells
    }

    /// Finds the way to the goal, or the next part of it, once the last has been walked.
    pub fn plan(&mut self, is_walkable: &dyn Fn(IVec2) -> bool) {
        if let Some(goal) = self.goal.filter(|_| self.route.is_empty()) {
            self.route = path::route(self.pose.to, goal, is_walkable);
            self.goal.take_if(|_| self.route.is_empty());
        }
    }

    /// Moves on by `seconds`, with `held` the keys that are down now. Gives the cells of a step that has just ended.
    pub fn advance(
        &mut self,
        seconds: f64,
        held: Option<Steer>,
        run_cells: i32,
        is_walkable: &dyn Fn(IVec2) -> bool,
    ) -> Vec<IVec2> {
        let Pose { from, to, direction, gait, .. } = self.pose;
        if gait == Gait::Stand {
            held.inspect(|held| self.steer(*held));
            self.steered_seconds = if self.steer.is_some() { self.steered_seconds + seconds } else { 0.0 };
            if self.steer.is_none() || self.steered_seconds >= SECONDS_FOR_A_SECOND_KEY {
                self.start_step(0.0, run_cells, is_walkable);
            }
            return Vec::new();
        }
        self.pose.progress += (seconds * 1000.0) as f32 / STEP_MS as f32;
        if self.pose.progress < 1.0 {
            return Vec::new();
        }
        held.inspect(|held| self.steer(*held));
        self.start_step(self.pose.progress.fract(), run_cells, is_walkable);
        (1..=from.chebyshev_distance(to) as i32).map(|nth| from + step_toward(direction) * nth).collect()
    }

    fn start_step(&mut self, progress: f32, run_cells: i32, is_walkable: &dyn Fn(IVec2) -> bool) {
        let from = self.pose.to;
        let along = |direction: u8| (1..=run_cells).map(move |nth| from + step_toward(direction) * nth);
        let routed = self.route.last().and_then(|next| direction_of(next - from)).map(|direction| Steer {
            direction,
            runs: along(direction).eq(self.route.iter().rev().take(run_cells as usize).copied()),
        });
        let Some(Steer { direction, runs }) = self.steer.take().or(routed) else {
            self.pose = Pose::standing(from, self.pose.direction);
            return;
        };
        let (gait, cells) = match along(direction).take_while(|cell| is_walkable(*cell)).count() as i32 {
            0 => (Gait::Stand, 0),
            free if runs && free == run_cells => (Gait::Run, run_cells),
            _ => (Gait::Walk, 1),
        };
        self.route.truncate(if cells == 0 { 0 } else { self.route.len().saturating_sub(cells as usize) });
        self.pose = Pose { from, to: from + step_toward(direction) * cells, progress, direction, gait };
        self.steered_seconds = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// There is a wall at x = 6.
    fn is_walkable(at: IVec2) -> bool {
        at.x != 6 && at.abs().max_element() < 20
    }

    /// Where each step ends, with `held` down for a number of ticks.
    fn steps(player: &mut Player, held: Option<Steer>, ticks: u32) -> Vec<[i32; 2]> {
        let tick = |tick| {
            player.plan(&is_walkable);
            player.advance(0.05, held.filter(|_| tick < ticks), 2, &is_walkable).last().map(|end| end.to_array())
        };
        (0..400).filter_map(tick).collect()
    }

    #[test]
    fn a_short_press_is_one_step_in_each_direction() {
        for direction in 0..8 {
            let ends = steps(&mut Player::at(IVec2::ZERO), Some(Steer { direction, runs: false }), 1);
            assert_eq!(ends, [step_toward(direction).to_array()]);
        }
    }

    #[test]
    fn a_run_slows_and_stops_before_a_wall() {
        let mut player = Player::at(IVec2::ZERO);
        assert_eq!(steps(&mut player, Some(Steer { direction: 2, runs: true }), 300), [[2, 0], [4, 0], [5, 0]]);
        assert!(!player.is_busy());
    }

    #[test]
    fn a_route_is_run_where_it_is_straight() {
        let mut player = Player::at(IVec2::ZERO);
        player.go_to(IVec2::new(0, 5));
        assert_eq!(steps(&mut player, None, 0), [[0, 2], [0, 4], [0, 5]]);
        assert!(!player.is_busy());
    }
}

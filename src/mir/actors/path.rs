use glam::IVec2;
use pathfinding::directed::astar::astar;
use realmview_formats::mir::Rect;

use super::step_toward;

/// A search gives up after this many cells, and settles for the nearest that it has reached.
const MOST_CELLS_SEARCHED: u32 = 8000;
/// A diagonal step takes no longer, but a path looks better without needless ones.
const STRAIGHT: i32 = 10;
const DIAGONAL: i32 = 14;

fn cost(way: IVec2) -> i32 {
    STRAIGHT * way.abs().max_element() + (DIAGONAL - STRAIGHT) * way.abs().min_element()
}

/// The cells after `from` on the way to `goal`, or to the nearest cell that can be reached; the last comes first.
pub fn route(from: IVec2, goal: IVec2, is_walkable: &dyn Fn(IVec2) -> bool) -> Vec<IVec2> {
    let search = |goal: IVec2| {
        let (mut nearest, mut searched) = (from, 0);
        let neighbours = |&at: &IVec2| {
            let steps = (0..8).map(step_toward).filter(move |step| is_walkable(at + step));
            steps.map(move |step| (at + step, cost(step)))
        };
        let is_over = |&at: &IVec2| {
            nearest = std::cmp::min_by_key(nearest, at, |cell| cost(goal - cell));
            searched += 1;
            at == goal || searched > MOST_CELLS_SEARCHED
        };
        let found = astar(&from, neighbours, |at| cost(goal - at), is_over);
        found.map(|(path, _)| path).filter(|path| path.last() == Some(&goal)).ok_or(nearest)
    };
    search(goal).or_else(search).unwrap_or_default().into_iter().skip(1).rev().collect()
}

pub fn nearest_walkable(at: IVec2, area: Rect, is_walkable: impl Fn(IVec2) -> bool) -> Option<IVec2> {
    area.points().filter(|cell| is_walkable(*cell)).min_by_key(|cell| cell.distance_squared(at))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOM: [&str; 5] = ["..#...#.", "..#...#.", "..#...#.", "......#.", "..#...#."];

    fn walk(from: [i32; 2], goal: [i32; 2]) -> Vec<[i32; 2]> {
        let is_walkable =
            |at: IVec2| ROOM.get(at.y as usize).and_then(|row| row.as_bytes().get(at.x as usize)) == Some(&b'.');
        route(from.into(), goal.into(), &is_walkable).into_iter().rev().map(IVec2::into).collect()
    }

    #[test]
    fn a_route_goes_round_a_wall() {
        assert_eq!(walk([1, 0], [3, 0]), [[1, 1], [1, 2], [2, 3], [3, 2], [3, 1], [3, 0]]);
    }

    #[test]
    fn a_goal_out_of_reach_gives_the_nearest_cell() {
        assert_eq!(walk([3, 1], [7, 1]), [[4, 1], [5, 1]]);
        assert!(walk([5, 1], [7, 1]).is_empty());
    }

    #[test]
    fn an_endless_plain_ends_the_search() {
        let goal = IVec2::new(20, 0);
        let path = route(IVec2::ZERO, goal, &|at| at != goal);
        assert_eq!(path.first().map(|end| end.distance_squared(goal)), Some(1));
    }
}

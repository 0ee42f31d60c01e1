//! Roads that seek the gentlest way between their waypoints, and the mines that they lead to.

use anyhow::{Context, Result};
use glam::{FloatExt, IVec2, Vec2};
use pathfinding::prelude::astar;

use super::{
    course::{Beside, Course},
    grid::{FINE, Grid},
    plan::{self, Station},
    waters::Surface,
};
use crate::wow::{CHUNK_YARDS, LiquidKind};

pub const HOLE_YARDS: f32 = CHUNK_YARDS / 4.0;
const HALF_WIDTH_YARDS: f32 = 2.6;
const VERGE_YARDS: f32 = 9.0;
const SEARCH_STEP_YARDS: f32 = 10.0;

/// Grades the roads into the ground, and returns each node's distance beyond a road's edge.
pub fn lay(heights: &mut Grid<f32>, surfaces: &Grid<Surface>) -> Result<Grid<f32>> {
    let mut distances = Grid::from_fn(FINE, |_, _| VERGE_YARDS);
    for waypoints in plan::ROADS {
        let mut points = Vec::new();
        for leg in waypoints.windows(2) {
            points.pop();
            points.extend(route(heights, surfaces, leg[0], leg[1])?);
        }
        let stations: Vec<Station> = (0..points.len())
            .map(|index| {
                let reach = index.min(points.len() - 1 - index).min(1);
                let nearby = &points[index - reach..=index + reach];
                let at = nearby.iter().sum::<Vec2>() / nearby.len() as f32;
                let level = nearby.iter().map(|point| heights.at(*point)).sum::<f32>() / nearby.len() as f32;
                Station { at, level, half_width: HALF_WIDTH_YARDS }
            })
            .collect();
        for Beside { node, distance, level, .. } in Course::rounded(&stations, 2).beside(heights, VERGE_YARDS) {
            // Banks stay as they are, and the road fords the river.
            let clear_of_water = surfaces[node].shore_distance.smoothstep(4.0, 12.0);
            heights[node] = heights[node].lerp(level, distance.smoothstep(VERGE_YARDS, 0.5) * clear_of_water);
            distances[node] = distances[node].min(distance);
        }
    }
    Ok(distances)
}

fn route(heights: &Grid<f32>, surfaces: &Grid<Surface>, from: Vec2, to: Vec2) -> Result<Vec<Vec2>> {
    const COST_PER_YARD: f32 = 16.0;
    let point = |cell: IVec2| cell.as_vec2() * SEARCH_STEP_YARDS;
    let [start, goal] = [from, to].map(|end| (end / SEARCH_STEP_YARDS).round().as_ivec2());
    // Knight's moves too, so that a road can cross a slope at a shallow angle.
    let moves: Vec<IVec2> = (0..25)
        .map(|index| IVec2::new(index % 5 - 2, index / 5 - 2))
        .filter(|step| matches!(step.length_squared(), 1 | 2 | 5))
        .collect();
    let cost = |from: Vec2, to: Vec2| {
        let (length, middle) = (from.distance(to), from.midpoint(to));
        let climb = (heights.at(from) - heights.at(middle)).abs() + (heights.at(middle) - heights.at(to)).abs();
        let node = heights.nearest(middle);
        let wet = match surfaces[node].covering().kind {
            LiquidKind::Ocean if heights[node] > 1.0 => 0.0,
            LiquidKind::Water => 8.0,
            _ => 100.0,
        };
        let effort = 1.0 + 70.0 * (climb / length).powi(2) + 2.0 * heights.gradient(node).length_squared() + wet;
        (COST_PER_YARD * length * effort) as u32
    };
    let (cells, _) = astar(
        &start,
        |&cell| moves.iter().map(move |step| (cell + *step, cost(point(cell), point(cell + *step)))),
        |&cell| (COST_PER_YARD * point(cell).distance(to)) as u32,
        |&cell| cell == goal,
    )
    .with_context(|| format!("no road leads from {from} to {to}"))?;
    Ok(cells.into_iter().map(point).collect())
}

/// The centres of the holes that are the mines' mouths.
pub fn mine_mouths() -> impl Iterator<Item = Vec2> {
    plan::MINES.iter().map(|mine| ((*mine / HOLE_YARDS).floor() + 0.5) * HOLE_YARDS)
}

/// 1 at a mine's mouth, easing to 0 some steps away.
pub fn mine_nearness(point: Vec2) -> f32 {
    mine_mouths().map(|mouth| point.distance(mouth).smoothstep(36.0, 20.0)).sum()
}

/// Whether a node is on the posts or the lintel around a mine's mouth.
pub fn is_mine_frame(point: Vec2) -> bool {
    mine_mouths().any(|mouth| {
        let node = ((point - mouth) * 4.0 / HOLE_YARDS).round().as_ivec2();
        matches!((node.x.abs(), node.y), (2, -2..=2) | (0..=3, -2))
    })
}

/// Gives each mine a knoll, and a level yard that narrows towards a rock face.
pub fn dig_mines(heights: &mut Grid<f32>, road_distances: &mut Grid<f32>) {
    const CUTTING_YARDS: f32 = 28.0;
    const MOUTH_HEIGHT_YARDS: f32 = 10.0;
    for mouth in mine_mouths() {
        let floor = heights.at(mouth + Vec2::Y * CUTTING_YARDS);

        for (node, point) in heights.around(mouth, 48.0) {
            let raised = heights[node].max(floor + 19.0);
            let height = heights[node].lerp(raised, point.distance(mouth).smoothstep(32.0, 14.0));

            let offset = point - mouth;
            let face = floor + MOUTH_HEIGHT_YARDS * (0.5 - offset.y / HOLE_YARDS).max(0.0);
            let aside = offset.x.abs() - HOLE_YARDS - 0.55 * offset.y.max(0.0);
            let along =
                offset.y.smoothstep(-12.0, -6.5) * offset.y.smoothstep(CUTTING_YARDS + 10.0, CUTTING_YARDS - 4.0);
            heights[node] = height.lerp(face, along * aside.smoothstep(9.0, 0.0));

            let half_width = HALF_WIDTH_YARDS + 2.4 * offset.y.smoothstep(CUTTING_YARDS, HOLE_YARDS);
            let track = mouth + Vec2::Y * offset.y.clamp(HOLE_YARDS, CUTTING_YARDS);
            road_distances[node] = road_distances[node].min(point.distance(track) - half_width);
        }
    }
}

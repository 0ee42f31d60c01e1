//! The lie of the land: coast, hills, tableland and mountains before erosion, and the rock forms after it.

use std::f32::consts::TAU;

use glam::{FloatExt, IVec2, Vec2};

use super::{
    grid::{COARSE, FINE, Grid},
    plan::{self, Summit},
};
use crate::{
    line::along_segment,
    noise::{Noise, cell_random, random_point, slab},
};

/// The open sea has a flat floor, which makes its tiles cheap.
pub const SEA_FLOOR: f32 = -30.0;
const SHELF_YARDS: f32 = 330.0;

/// The two parts of the land's height.
#[derive(Clone, Copy)]
pub struct Uplift {
    /// Sea floor, hills and mountains.
    pub slopes: f32,
    /// Beds of hard rock, which keep their flat tops and sheer edges.
    pub tableland: f32,
}

/// On the coarse grid.
pub fn uplift() -> Grid<Uplift> {
    let (bays, coves) = (Noise::new(1, 800.0, 2), Noise::new(2, 170.0, 3));
    let (hills, tables) = (Noise::new(3, 420.0, 4), Noise::new(4, 560.0, 3));
    let (steepness, bends) = (Noise::new(5, 300.0, 1), Noise::new(6, 330.0, 2));
    let (crests, jags) = (Noise::new(7, 330.0, 2), Noise::new(8, 55.0, 2));
    Grid::from_fn(COARSE, |_, point| {
        let wild = 1.0 - plan::BAY.weight(point);
        let unbent = distance_inland(point);
        if unbent < -SHELF_YARDS - 180.0 {
            return Uplift { slopes: SEA_FLOOR, tableland: 0.0 };
        }
        let inland = unbent + 130.0 * wild * bays.at(point) + 8.0.lerp(48.0, wild) * coves.at(point);
        let shore = if inland < 0.0 {
            let shoal = 0.06 * (-inland / 20.0).min(1.0) + 0.42 * inland.smoothstep(-8.0, -90.0);
            SEA_FLOOR * (shoal + 0.52 * inland.smoothstep(-40.0, -SHELF_YARDS))
        } else {
            3.0 * (inland / 42.0).min(1.0)
        };
        if inland < -60.0 {
            return Uplift { slopes: shore, tableland: 0.0 };
        }

        let rolling = (22.0 + 20.0 * hills.at(point) + 0.022 * inland) * inland.smoothstep(10.0, 230.0);
        let lowland = rolling * (1.0 - 0.55 * plan::FEN.weight(point));

        let jag = jags.at(point);
        let bias: f32 = plan::TABLELAND_BIAS.iter().map(|(region, bias)| region.weight(point) * bias).sum();
        let mesas = plan::MESAS.weight(point);
        let table = tables.at(point) * 0.35.lerp(1.0, wild) + bias + 0.2 * mesas + 0.025 * jag;
        // Where the edge is wide, a cliff gives way to a slope that a road can climb.
        let edge = 0.04.lerp(0.3, steepness.at(point).smoothstep(0.05, 0.6) * wild);
        let steps =
            26.0 * table.smoothstep(0.12 - edge, 0.12 + edge) + 22.0 * table.smoothstep(0.42 - edge, 0.42 + edge);
        let tableland = steps * (1.0 + 0.35 * mesas) * (inland + 7.0 * jag).smoothstep(-8.0, 14.0);

        let bent = point + bends.offset(point) * 8.0.lerp(50.0, wild);
        let tame = (1.0 - wild).max(plan::LAVA_FIELD.weight(point));
        let mountain = mountain_height(bent.lerp(point, tame)) * (1.08 - 0.5.lerp(0.12, tame) * crests.at(point).abs());
        Uplift {
            slopes: shore + lowland + mountain * inland.smoothstep(-40.0, 90.0),
            tableland: tableland * mountain.smoothstep(90.0, 10.0),
        }
    })
}

/// Negative at sea.
fn distance_inland(point: Vec2) -> f32 {
    let (mut distance, mut inside) = (f32::MAX, false);
    for (&from, &to) in plan::COAST.iter().zip(plan::COAST.iter().cycle().skip(1)) {
        distance = distance.min(point.distance_squared(from.lerp(to, along_segment(point, from, to))));
        inside ^=
            (from.y > point.y) != (to.y > point.y) && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y);
    }
    if inside { distance.sqrt() } else { -distance.sqrt() }
}

fn mountain_height(point: Vec2) -> f32 {
    let flank = |from: &Summit, to: &Summit, along: f32| {
        let rise = (1.0 - point.distance(from.at.lerp(to.at, along)) / from.radius.lerp(to.radius, along)).max(0.0);
        from.height.lerp(to.height, along) * rise * (0.3 + 0.7 * rise)
    };
    let crests = plan::RIDGES.iter().flat_map(|ridge| ridge.windows(2));
    crests.fold(0.0, |highest: f32, ends| {
        let (from, to) = (&ends[0], &ends[1]);
        highest.max(flank(from, to, along_segment(point, from.at, to.at))).max(flank(from, to, 1.0))
    })
}

/// Raises the planned towers, and a forest of them over the spires.
pub fn raise_towers(heights: &mut Grid<f32>) {
    const SPACING_YARDS: f32 = 115.0;
    let scattered = (0..144).filter_map(|index| {
        let cell = IVec2::new(index % 12, index / 12) - 6;
        let mut random = cell_random(9, cell);
        let at = plan::SPIRES.centre + (cell.as_vec2() + 0.7 * random_point(&mut random)) * SPACING_YARDS;
        let size = random.f32();
        let tower = Summit { at, height: 35.0.lerp(105.0, size), radius: 20.0.lerp(42.0, size) };
        (random.f32() < 0.7 * plan::SPIRES.weight(at)).then_some(tower)
    });
    for tower in scattered.collect::<Vec<_>>().iter().chain(plan::TOWERS) {
        raise_tower(heights, tower);
    }
}

/// A heap of rubble, and on it a cluster of flat-sided columns that are lower the further out they stand.
fn raise_tower(heights: &mut Grid<f32>, tower: &Summit) {
    const SIDES: usize = 6;
    let mut random = cell_random(10, tower.at.as_ivec2());
    let turn = TAU * random.f32();
    // Offset and radius in tower radii, then the share of its height.
    let columns = [(0.1, 0.8, 1.0), (0.5, 0.68, 0.74), (0.65, 0.62, 0.52), (0.8, 0.55, 0.3)];
    let columns: Vec<_> = (0..)
        .zip(columns)
        .map(|(number, (offset, radius, share))| {
            let centre = tower.at + Vec2::from_angle(turn + 2.2 * number as f32) * offset * tower.radius;
            let faces: [Vec2; SIDES] = std::array::from_fn(|side| {
                let facing = Vec2::from_angle(turn + TAU * (side as f32 + 0.6 * random.f32()) / SIDES as f32);
                facing / (radius * tower.radius * (0.9 + 0.3 * random.f32()))
            });
            (centre, faces, share)
        })
        .collect();
    for (node, point) in heights.around(tower.at, 2.4 * tower.radius) {
        let rock = columns.iter().fold(0.0, |highest: f32, (centre, faces, share)| {
            let reach = faces.iter().fold(0.0, |reach: f32, face| reach.max(face.dot(point - *centre)));
            highest.max(share * ((1.22 - reach) / 0.56).min(1.0 - 0.06 * reach))
        });
        let rubble = (point.distance(tower.at) / tower.radius).smoothstep(2.4, 0.0).powf(1.5);
        heights[node] += tower.height * (0.22 * rubble + 0.78 * rock);
    }
}

/// Takes coarse heights to the fine grid.
pub fn refine(coarse: &Grid<f32>) -> Grid<f32> {
    Grid::from_fn(FINE, |_, point| coarse.at(point))
}

/// Breaks steep ground into ledges and facets, and gives gentle ground hummocks and boulders.
pub fn roughen(heights: &Grid<f32>) -> Grid<f32> {
    const LEDGE_YARDS: f32 = 21.0;
    let (dip, bumps) = (Noise::new(11, 170.0, 2), Noise::new(12, 48.0, 3));
    let broad = heights.blurred(3.0);
    Grid::from_fn(FINE, |node, point| {
        let height = heights[node];
        if height < -14.0 {
            return height;
        }
        let (bump, dip) = (bumps.at(point), dip.at(point));
        let gradient = broad.gradient(node);
        let rocky = gradient.length().smoothstep(0.6, 1.15);
        let hummock = bump * (0.4 * height.smoothstep(-14.0, -8.0) + 1.2 * height.smoothstep(2.0, 9.0));
        let stony = (dip + 0.5 * gradient.length() + 0.55 * plan::LAVA_FIELD.weight(point)).smoothstep(0.3, 0.9)
            * height.smoothstep(-9.0, -4.0);
        let uneven = height + hummock + boulder(point, stony) * (1.0 - rocky);
        if rocky == 0.0 {
            return uneven;
        }
        let bedding = (-dip).smoothstep(0.0, 0.6).lerp(1.6, plan::MESAS.weight(point)) * height.smoothstep(150.0, 90.0);
        let ledge = (TAU * (height + 9.0 * dip) / LEDGE_YARDS).sin() * LEDGE_YARDS / TAU;
        // Blocks shift sideways, not up, so that a cliff gains buttresses and its rim gains no spikes.
        let crooked = point + 3.0 * bump;
        let shifted = point + 0.8 * block_shift(crooked, 25.0) + 1.3 * block_shift(crooked, 9.0);
        uneven + rocky * (0.55 * bedding * ledge + heights.at(shifted) - height)
    })
}

/// How far the block of rock at a point has moved.
fn block_shift(point: Vec2, block_yards: f32) -> Vec2 {
    let mut block = slab(block_yards as u64, point / block_yards, i32::MAX);
    let shift = 0.3 * (random_point(&mut block.random) - 0.5) - 0.35 * block.random.f32() * block.from_centre;
    shift * block_yards * block.to_edge.smoothstep(-0.15, 2.5 / block_yards)
}

fn boulder(point: Vec2, stoniness: f32) -> f32 {
    const SPACING_YARDS: f32 = 17.0;
    if stoniness == 0.0 {
        return 0.0;
    }
    let mut plot = slab(13, point / SPACING_YARDS, i32::MAX);
    let size = (0.55 * stoniness - plot.random.f32()).max(0.0) / 0.55;
    let dome = plot.from_centre.length().smoothstep(0.24 + 0.18 * size, 0.08) * plot.to_edge.smoothstep(0.0, 0.2);
    dome * if size > 0.0 { 3.2 + 2.6 * size } else { 0.0 }
}

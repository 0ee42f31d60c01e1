//! The cave: chambers and tunnels walled with crags, lit by fires and crystals.

use glam::{FloatExt, IVec2, Vec2, Vec3, ivec2, vec2, vec3};

use super::{
    ARRIVAL, Map,
    outline::Course,
    prop::{Prop, SOUTH, SOUTH_WEST, variants},
    stage::{Libraries, Stage},
    village,
};
use crate::{
    noise::wobble,
    town::{
        art::{chance::Chance, grid::points, paint::Finish},
        files::envir::{Link, Listing, Spawn},
        ground::{Land, Terrain, Textures},
        scenery::{
            furniture, plants,
            rocks::{self, CAVE_ROCK},
        },
    },
};

pub const ID: &str = "cave";
pub const PORTAL: IVec2 = ivec2(20, 18);
const SIZE: IVec2 = IVec2::splat(48);
const POOL: Vec2 = vec2(30.0, 24.0);
/// Centres and radii.
const CHAMBERS: [(Vec2, f32); 5] =
    [(vec2(22.0, 24.0), 7.0), (POOL, 5.5), (vec2(11.0, 36.0), 5.0), (vec2(37.0, 38.0), 5.0), (vec2(37.0, 11.0), 4.5)];
const FIRES: [(i32, i32); 7] = [(18, 20), (22, 20), (21, 28), (9, 34), (35, 35), (39, 38), (24, 39)];
const CRYSTALS: [(i32, i32); 13] = [
    (16, 22),
    (25, 18),
    (25, 30),
    (18, 29),
    (29, 28),
    (28, 20),
    (33, 22),
    (33, 27),
    (17, 25),
    (35, 9),
    (39, 10),
    (37, 14),
    (13, 38),
];

fn tunnels() -> [Course; 4] {
    let tunnels: [&[(f32, f32)]; 4] = [
        &[(22.0, 26.0), (13.0, 27.0), (11.0, 35.0)],
        &[(11.0, 36.0), (19.0, 42.0), (27.0, 38.0), (36.0, 39.0)],
        &[(25.0, 27.0), (28.0, 33.0), (37.0, 37.0)],
        &[(25.0, 22.0), (27.0, 14.0), (36.0, 11.0)],
    ];
    tunnels.map(|points| Course::new(points.iter().copied().map(Vec2::from)))
}

/// The distance into the solid rock, negative in the open.
fn rock_depth(tunnels: &[Course], at: Vec2) -> f32 {
    let chambers = CHAMBERS.iter().map(|&(center, radius)| at.distance(center) - radius);
    chambers.chain(tunnels.iter().map(|tunnel| tunnel.distance(at) - 2.2)).fold(f32::MAX, f32::min)
        + 0.6 * wobble(at * 0.35, 1)
}

fn land(at: Vec2, rock_depth: f32) -> Land {
    let stone = vec3(0.72, 0.76, 0.94) + Vec3::splat(0.08) * wobble(at * 0.4, 2);
    Land {
        water: at.distance(POOL) - 2.7 + 0.6 * wobble(at * 0.5, 3),
        earth: -3.0,
        cobbles: (at.distance(PORTAL.as_vec2() + vec2(0.0, 1.5)) - 3.0).min(at.distance(CHAMBERS[3].0) - 3.0),
        tilled: 3.0,
        tint: stone * rock_depth.smoothstep(3.0, -2.0),
    }
}

fn listing() -> Listing {
    let spawn = |name, (x, y), range, count| Spawn { name, at: ivec2(x, y), range, count };
    Listing {
        id: ID,
        title: "Glimmerdeep",
        is_dark: true,
        links: vec![Link { from: PORTAL, to_map: village::ID, to: village::portal() + ARRIVAL }],
        spawns: vec![
            spawn("Skeleton", (26, 29), 2, 3),
            spawn("Skeleton", (37, 39), 3, 4),
            spawn("Toadstool", (11, 36), 3, 4),
            spawn("Wolf", (36, 12), 3, 2),
        ],
        merchants: Vec::new(),
    }
}

pub fn build(textures: &Textures, libraries: &mut Libraries) -> Map {
    let tunnels = tunnels();
    let depth = |cell: IVec2| rock_depth(&tunnels, cell.as_vec2());
    let terrain = Terrain::new(textures, SIZE, None, &|at| land(at, rock_depth(&tunnels, at)));
    let crags = |tone: f32, height: f32| {
        variants(5, |seed| {
            Prop::still(SOUTH, |model| {
                rocks::boulder(model, seed, CAVE_ROCK.toned(tone), 1.3, height + seed as f32 * 0.2)
            })
        })
    };
    let (low_walls, high_walls, far_walls) = (crags(0.85, 1.0), crags(1.1, 2.9), crags(0.4, 1.2));
    let crystals = variants(4, |seed| {
        Prop::still(SOUTH, |model| rocks::crystals(model, seed, [0x58C0F0, 0xA878F0][seed as usize % 2]))
    });
    let stalagmites = variants(3, |seed| Prop::still(SOUTH, |model| rocks::stalagmites(model, seed)));
    let litter = variants(5, |seed| {
        Prop::flat(SOUTH, |model| match seed {
            0 => plants::mushrooms(model, seed, Finish::Shiny.of(0x50C8B4)),
            _ => rocks::rubble(model, seed, CAVE_ROCK),
        })
    });
    let mouth = Prop::still(SOUTH, |model| rocks::cave_mouth(model, CAVE_ROCK));
    let [brazier, treasure] = [furniture::brazier, furniture::treasure].map(|build| Prop::still(SOUTH_WEST, build));
    let listing = listing();

    let mut stage = Stage::new(&terrain, SIZE);
    let mut chance = Chance::new(2);
    stage.place(&mouth, PORTAL);
    stage.place(&treasure, ivec2(38, 36));
    FIRES.into_iter().for_each(|cell| stage.place(&brazier, cell.into()));
    CRYSTALS.into_iter().zip(crystals.iter().cycle()).for_each(|(cell, prop)| stage.place(prop, cell.into()));
    for cell in points(IVec2::ZERO, SIZE).filter(|&cell| !listing.is_near(cell) && terrain.land(cell).water > 0.5) {
        // Walls stay low where they would hide the floor behind them.
        let walls = if depth(cell - ivec2(0, 3)) < 0.0 { &low_walls } else { &high_walls };
        let choices = match (depth(cell), chance.unit()) {
            _ if !stage.is_clear(cell, 0) => continue,
            (0.7..2.0, _) => walls,
            (2.6..3.8, _) => &far_walls,
            (-1.2..0.0, ..0.07) => &stalagmites,
            (..0.0, 0.88..) => &litter,
            _ => continue,
        };
        stage.place(chance.pick(choices), cell);
    }
    points(IVec2::ZERO, SIZE)
        .filter(|&cell| depth(cell) > 0.5 && !listing.is_near(cell))
        .for_each(|cell| stage.block(cell));
    Map { cells: stage.finish(libraries), listing }
}

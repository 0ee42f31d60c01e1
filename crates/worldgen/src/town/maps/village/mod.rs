//! The village: what stands where. Places are diagonal steps from the fountain; see [`land::cell`].

mod land;
mod wilds;

use glam::{IVec2, Vec2, vec2};
use rayon::prelude::*;

use self::land::{CABBAGE_FIELD, PLAZA, Plan, WHEAT_FIELD, cell};
use super::{
    ARRIVAL, Map, cave,
    prop::{Prop, SOUTH, SOUTH_EAST, SOUTH_WEST},
    stage::{Libraries, Stage},
};
use crate::{
    noise::hash,
    town::{
        art::{grid::points, model::Model},
        files::envir::{Link, Listing, Merchant, Spawn},
        ground::{Terrain, Textures},
        scenery::{
            buildings::{self, CLAY, SLATE},
            furniture,
            plants::{self, CHERRY, LIME, MAPLE, OAK},
            rocks, structures,
        },
    },
};

pub const ID: &str = "town";
/// A map opens on its middle, which this puts before the hall's steps.
const SIZE: IVec2 = IVec2::new(122, 106);

const CAVE_MOUTH: (f32, f32) = (20.0, -12.0);

pub fn portal() -> IVec2 {
    cell(CAVE_MOUTH.0, CAVE_MOUTH.1)
}

/// How to make a prop, and every place where it stands.
type Placing = (fn() -> Prop, Vec<(f32, f32)>);

fn slate_house(model: &mut Model, open: bool) {
    buildings::house(model, SLATE, vec2(2.3, 1.6), 0.45, open);
}

fn clay_house(model: &mut Model, open: bool) {
    buildings::house(model, CLAY, vec2(2.3, 1.5), 0.0, open);
}

fn houses() -> Vec<Placing> {
    vec![
        (|| Prop::with_door(SOUTH_WEST, buildings::hall), vec![(0.0, -7.0)]),
        (|| Prop::with_door(SOUTH_WEST, buildings::inn), vec![(-7.0, -3.0)]),
        (|| Prop::with_door(SOUTH_WEST, buildings::pagoda), vec![(-10.0, -13.0)]),
        (|| Prop::with_door(SOUTH_EAST, slate_house), vec![(-5.5, 4.5), (-13.5, 7.5), (-13.5, 17.5), (-2.0, -15.0)]),
        (|| Prop::with_door(SOUTH_EAST, clay_house), vec![(-13.5, 12.5), (-4.0, 17.0)]),
        (|| Prop::with_door(SOUTH_WEST, clay_house), vec![(5.0, 15.0), (3.0, -14.0), (-14.5, -4.5)]),
        (|| Prop::with_door(SOUTH_WEST, buildings::cottage), vec![(16.0, -3.0), (17.0, 12.0), (29.0, -4.0)]),
        (|| Prop::still(SOUTH_EAST, buildings::smithy), vec![(-3.5, 10.5)]),
        (|| Prop::still(SOUTH_WEST, buildings::pavilion), vec![(6.5, -9.5)]),
        (|| Prop::still(SOUTH, |model| rocks::cave_mouth(model, rocks::MOSSY)), vec![CAVE_MOUTH]),
    ]
}

fn works() -> Vec<Placing> {
    let run = |from: i32, to: i32| (from..=to).step_by(2).map(|step| step as f32);
    let past_gate = |step: &f32| step.abs() > 3.0;
    let side_walls = run(-16, 4).map(|a| (a, -18.0)).chain(run(-16, 4).filter(past_gate).map(|a| (a, 22.0)));
    vec![
        (|| Prop::still(SOUTH_WEST, structures::wall), side_walls.collect()),
        (|| Prop::still(SOUTH_EAST, structures::wall), run(-16, 20).filter(past_gate).map(|b| (-18.0, b)).collect()),
        (|| Prop::still(SOUTH_WEST, structures::tower), vec![(-18.0, -18.0), (-18.0, 22.0), (6.0, 22.0), (6.0, -18.0)]),
        (|| Prop::with_door(SOUTH_EAST, structures::gate), vec![(-18.0, 0.0)]),
        (|| Prop::with_door(SOUTH_WEST, structures::gate), vec![(0.0, 22.0)]),
        (|| Prop::flat(SOUTH_WEST, structures::bridge_deck), vec![(8.0, 0.0)]),
        (|| Prop::still(SOUTH_WEST, structures::bridge_rail), vec![(8.0, -1.0), (8.0, 1.0)]),
        (|| Prop::moving(SOUTH, structures::fountain), vec![(0.0, 0.0)]),
        (|| Prop::moving(SOUTH_EAST, structures::mill_wheel), vec![(7.5, 15.5)]),
    ]
}

fn lights() -> Vec<Placing> {
    let street = [(5.5, 4.5), (11.5, -1.5), (-9.5, 1.5), (-14.5, 1.5), (1.5, 11.5)];
    let lane =
        [(1.5, 16.5), (-11.5, 10.5), (-9.5, -7.5), (4.0, -11.0), (6.0, -4.0), (18.5, 1.5), (-2.0, 27.0), (-23.0, 2.0)];
    vec![
        (|| Prop::still(SOUTH, furniture::lamp_post), [&street[..], &lane].concat()),
        (|| Prop::still(SOUTH_WEST, furniture::brazier), vec![(-1.5, -3.5), (1.5, -3.5), (19.5, -9.5), (22.5, -12.5)]),
        (
            || Prop::still(SOUTH_WEST, furniture::water_lantern),
            vec![(8.0, -4.0), (9.5, -6.5), (8.0, 7.5), (8.5, 11.5), (9.0, -17.0)],
        ),
        (|| Prop::still(SOUTH, furniture::campfire), vec![(16.0, -8.0), (-25.0, 5.0)]),
    ]
}

fn street_furniture() -> Vec<Placing> {
    fn stall(direction: usize, stripe: u32, wares: [u32; 3]) -> Prop {
        Prop::still(direction, |model| furniture::stall(model, stripe, wares))
    }
    vec![
        (|| Prop::moving(SOUTH, furniture::banner), vec![(3.0, -4.0), (-3.5, 23.5), (3.5, 23.5), (-16.0, 3.0)]),
        (|| stall(SOUTH_EAST, 0xB83830, [0xD83828, 0xF0A028, 0x88B838]), vec![(-2.5, 3.5)]),
        (|| stall(SOUTH_WEST, 0x386098, [0x9048A0, 0xE8D058, 0xD86830]), vec![(3.5, 5.5)]),
        (|| stall(SOUTH_EAST, 0xC88828, [0x68A840, 0xE8E0C8, 0xC03848]), vec![(3.0, 9.0)]),
        (
            || Prop::still(SOUTH, furniture::barrels),
            vec![(-4.0, -2.0), (-2.0, 12.0), (2.5, 15.5), (-11.5, 19.5), (18.5, -2.5)],
        ),
        (
            || Prop::still(SOUTH_WEST, furniture::crates),
            vec![(5.5, 5.5), (-3.0, 7.0), (-11.5, -1.5), (5.5, 12.5), (23.0, -10.0)],
        ),
        (
            || Prop::still(SOUTH, furniture::jars),
            vec![(-9.5, -1.5), (3.5, 11.5), (-12.0, 5.0), (14.5, 12.5), (0.5, -12.5)],
        ),
        (|| Prop::still(SOUTH_WEST, furniture::cart), vec![(23.0, -5.0), (-8.0, 15.0)]),
        (|| Prop::still(SOUTH_EAST, furniture::bench), vec![(5.0, -4.0), (-8.0, 8.0)]),
        (|| Prop::still(SOUTH, furniture::signpost), vec![(21.0, -2.0), (2.0, 27.0)]),
        (|| Prop::flat(SOUTH_EAST, furniture::boat), vec![(8.5, 3.5), (11.0, -13.0)]),
    ]
}

fn farms() -> Vec<Placing> {
    let rows = |[min, max]: [Vec2; 2]| points(min.as_ivec2(), max.as_ivec2() + 1).map(|at| at.as_vec2().into());
    let (some_wheat, other_wheat) = rows(WHEAT_FIELD).partition(|&(a, b)| hash(cell(a, b), 1) < 0.5);
    vec![
        (|| Prop::flat(SOUTH_EAST, plants::cabbages), rows(CABBAGE_FIELD).collect()),
        (|| Prop::still(SOUTH, |model| plants::wheat(model, 1)), some_wheat),
        (|| Prop::still(SOUTH, |model| plants::wheat(model, 2)), other_wheat),
        (
            || Prop::still(SOUTH_WEST, furniture::fence),
            (15..=25).filter(|&a| a != 19).map(|a| (a as f32, 2.0)).collect(),
        ),
        (|| Prop::still(SOUTH_EAST, furniture::fence), (3..=10).map(|b| (27.0, b as f32)).collect()),
        (|| Prop::still(SOUTH, furniture::haystack), vec![(21.0, 14.0), (23.0, 13.0), (26.0, -3.0)]),
    ]
}

fn gardens() -> Vec<Placing> {
    let cherries =
        vec![(-3.5, -3.5), (5.5, -6.5), (12.0, -5.0), (-6.0, -13.0), (-14.0, -11.0), (-8.0, 6.0), (-7.0, 20.0)];
    let maples = vec![(11.5, 8.5), (-6.0, -8.0), (-7.5, 12.5), (14.0, -9.0)];
    vec![
        (|| Prop::flat(SOUTH, |model| plants::fallen_petals(model, CHERRY)), cherries.clone()),
        (|| Prop::flat(SOUTH, |model| plants::fallen_petals(model, MAPLE)), maples.clone()),
        (|| Prop::still(SOUTH, |model| plants::broadleaf(model, 21, CHERRY, 1.75)), cherries),
        (|| Prop::still(SOUTH, |model| plants::broadleaf(model, 22, MAPLE, 1.6)), maples),
        (
            || Prop::still(SOUTH, |model| plants::willow(model, 3)),
            vec![(11.5, 13.5), (7.0, -14.0), (14.5, -14.5), (12.0, 21.0)],
        ),
        (
            || Prop::still(SOUTH, |model| plants::bamboo(model, 4)),
            vec![(-4.0, -10.0), (-5.0, -14.0), (-6.0, -15.0), (-15.0, -15.0), (-16.0, 4.0)],
        ),
        (
            || Prop::still(SOUTH, |model| plants::bush(model, 5, OAK, Some(0xF070A0))),
            vec![(4.0, -5.0), (4.0, 3.0), (-7.0, 2.0), (13.0, -2.0)],
        ),
        (
            || Prop::still(SOUTH, |model| plants::bush(model, 6, LIME, Some(0xF8F4E0))),
            vec![(4.0, -7.0), (2.0, 13.0), (-13.0, 2.0), (11.0, 2.0), (5.0, 3.0)],
        ),
    ]
}

fn listing() -> Listing {
    let merchant = |name, a, b, appearance| Merchant { name, at: cell(a, b), appearance };
    let spawn = |name, a, b, range, count| Spawn { name, at: cell(a, b), range, count };
    Listing {
        id: ID,
        title: "Willowford",
        is_dark: false,
        links: vec![Link { from: portal(), to_map: cave::ID, to: cave::PORTAL + ARRIVAL }],
        spawns: vec![
            spawn("Toadstool", 12.5, 3.5, 3, 3),
            spawn("Boar", 18.0, -6.0, 4, 4),
            spawn("Boar", -1.0, 30.0, 6, 5),
            spawn("Wolf", -26.0, -1.0, 6, 5),
            spawn("Wolf", 31.0, 1.0, 6, 4),
        ],
        merchants: vec![
            merchant("Elder_Shen", -2.0, -2.0, 0),
            merchant("Smith_Harl", -1.5, 9.5, 1),
            merchant("Grocer_Mei", -1.0, 3.0, 2),
            merchant("Innkeeper_Lin", -8.5, -0.5, 5),
            merchant("Bridge_Guard", 4.5, 1.5, 3),
            merchant("Gate_Guard", -15.5, -1.5, 3),
            merchant("Fisher_Bo", 6.0, 8.0, 4),
        ],
    }
}

pub fn build(textures: &Textures, libraries: &mut Libraries) -> Map {
    let plan = Plan::new();
    let terrain = Terrain::new(textures, SIZE, Some(PLAZA), &|at| plan.land(at));
    let placings = [houses(), works(), lights(), street_furniture(), farms(), gardens()].concat();
    let props: Vec<_> = placings.par_iter().map(|(make, _)| make()).collect();
    let wilds = wilds::Wilds::new();
    let listing = listing();

    let mut stage = Stage::new(&terrain, SIZE);
    for (prop, (_, places)) in props.iter().zip(&placings) {
        places.iter().for_each(|&(a, b)| stage.place(prop, cell(a, b)));
    }
    wilds.grow(&mut stage, SIZE, &listing);
    Map { cells: stage.finish(libraries), listing }
}

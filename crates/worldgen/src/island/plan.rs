//! The island as designed: where its coast, mountains, waters, roads and named places lie.
//!
//! Points are yards east and south of the map's centre; heights are yards above the sea.

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

use crate::wow::LiquidKind;

/// The noon sun, in world axes.
pub const TOWARDS_SUN: Vec3 = vec3(-0.55, 0.33, 0.77);

/// The opening view, from the bay up the river valley: east, south and height.
pub const START_EYE: Vec3 = vec3(360.0, 1400.0, 58.0);
pub const START_TARGET: Vec3 = vec3(282.0, 1100.0, 42.0);

pub fn world_from_map(point: Vec2, height: f32) -> Vec3 {
    vec3(-point.y, -point.x, height)
}

/// A round part of the island with a character of its own.
#[derive(Clone, Copy)]
pub struct Region {
    pub centre: Vec2,
    pub radius: f32,
}

impl Region {
    /// 1 in the inner half, easing to 0 at the rim.
    pub fn weight(self, point: Vec2) -> f32 {
        point.distance(self.centre).smoothstep(self.radius, self.radius / 2.0)
    }
}

const fn region(east: f32, south: f32, radius: f32) -> Region {
    Region { centre: vec2(east, south), radius }
}

/// What the opening view shows. Chance has less say here.
pub const BAY: Region = region(300.0, 1220.0, 520.0);
/// The peak in that view, where the snow comes lower than elsewhere.
pub const HORN: Region = region(150.0, 1000.0, 340.0);
pub const LAVA_FIELD: Region = region(-930.0, -660.0, 680.0);
pub const FEN: Region = region(1000.0, -620.0, 420.0);
pub const SPIRES: Region = region(980.0, 480.0, 560.0);
pub const MESAS: Region = region(-930.0, 640.0, 680.0);

#[rustfmt::skip]
pub const COAST: &[Vec2] = &[
    vec2(-10.0, 1390.0), vec2(100.0, 1345.0), vec2(170.0, 1290.0), vec2(215.0, 1272.0), vec2(290.0, 1262.0),
    vec2(370.0, 1270.0), vec2(440.0, 1295.0), vec2(540.0, 1330.0), vec2(680.0, 1420.0), vec2(950.0, 1250.0),
    vec2(1050.0, 950.0), vec2(1400.0, 850.0), vec2(1560.0, 420.0), vec2(1300.0, 50.0), vec2(1180.0, -120.0),
    vec2(1520.0, -380.0), vec2(1480.0, -950.0), vec2(1000.0, -1250.0), vec2(620.0, -1150.0), vec2(380.0, -1560.0),
    vec2(-150.0, -1480.0), vec2(-380.0, -1180.0), vec2(-850.0, -1400.0), vec2(-1420.0, -1050.0),
    vec2(-1560.0, -450.0), vec2(-1250.0, -80.0), vec2(-1050.0, 30.0), vec2(-1500.0, 350.0), vec2(-1480.0, 950.0),
    vec2(-950.0, 1300.0), vec2(-560.0, 1130.0), vec2(-300.0, 1420.0),
];

/// Where tableland is certain (positive) or ruled out (negative).
pub const TABLELAND_BIAS: &[(Region, f32)] = &[
    (region(80.0, 1290.0, 190.0), 0.36),
    (region(560.0, 1170.0, 170.0), 0.5),
    (region(400.0, 990.0, 170.0), 0.3),
    (region(310.0, 1230.0, 170.0), -0.6),
    (FEN, -0.8),
    (LAVA_FIELD, -0.7),
    (SPIRES, -0.25),
    (region(-900.0, 650.0, 420.0), 0.3),
];

/// A point on a mountain's crest.
pub struct Summit {
    pub at: Vec2,
    pub height: f32,
    /// How far its foot lies.
    pub radius: f32,
}

const fn summit(east: f32, south: f32, height: f32, radius: f32) -> Summit {
    Summit { at: vec2(east, south), height, radius }
}

#[rustfmt::skip]
pub const RIDGES: &[&[Summit]] = &[
    // The horn above the bay, and the range that joins it to the middle of the island.
    &[
        summit(110.0, 1110.0, 55.0, 130.0), summit(190.0, 1005.0, 172.0, 250.0), summit(125.0, 985.0, 128.0, 200.0),
        summit(60.0, 990.0, 146.0, 200.0), summit(60.0, 880.0, 115.0, 220.0),
        summit(20.0, 760.0, 200.0, 290.0), summit(-140.0, 520.0, 120.0, 280.0), summit(-160.0, 220.0, 250.0, 400.0),
        summit(-60.0, 0.0, 200.0, 400.0), summit(20.0, -220.0, 330.0, 520.0), summit(160.0, -520.0, 180.0, 380.0),
        summit(100.0, -820.0, 240.0, 380.0), summit(160.0, -1250.0, 90.0, 240.0),
    ],
    &[summit(190.0, 1005.0, 150.0, 170.0), summit(240.0, 1000.0, 108.0, 140.0), summit(275.0, 985.0, 118.0, 130.0)],
    &[summit(20.0, -220.0, 300.0, 420.0), summit(330.0, -130.0, 170.0, 320.0), summit(560.0, -60.0, 215.0, 330.0),
        summit(800.0, -130.0, 70.0, 220.0)],
    &[summit(-160.0, 220.0, 220.0, 340.0), summit(-420.0, 60.0, 120.0, 260.0), summit(-640.0, 20.0, 140.0, 240.0)],
    &[summit(640.0, 1060.0, 110.0, 180.0), summit(720.0, 900.0, 160.0, 220.0), summit(860.0, 980.0, 80.0, 170.0)],
    &[summit(100.0, -820.0, 200.0, 320.0), summit(420.0, -800.0, 110.0, 260.0), summit(640.0, -920.0, 130.0, 230.0)],
    // The volcano. Its lava lake takes the top off.
    &[summit(-900.0, -800.0, 215.0, 440.0), summit(-895.0, -795.0, 215.0, 440.0)],
];

/// Rock towers besides those scattered over [`SPIRES`]: sea stacks, islands and buttes.
pub const TOWERS: &[Summit] = &[
    summit(232.0, 1292.0, 30.0, 13.0),
    summit(268.0, 1298.0, 14.0, 7.0),
    summit(455.0, 1235.0, 40.0, 20.0),
    summit(452.0, 1110.0, 62.0, 30.0),
    summit(343.0, 1060.0, 15.0, 8.0),
    summit(386.0, 1074.0, 14.0, 8.0),
    summit(400.0, 770.0, 68.0, 28.0),
    summit(490.0, 700.0, 44.0, 20.0),
    summit(-1060.0, 520.0, 62.0, 30.0),
    summit(-960.0, 400.0, 80.0, 36.0),
    summit(-1180.0, 590.0, 48.0, 20.0),
    summit(1045.0, -645.0, 30.0, 13.0),
    summit(975.0, -715.0, 46.0, 21.0),
    summit(1120.0, -690.0, 58.0, 26.0),
    summit(-90.0, 1460.0, 48.0, 24.0),
    summit(-30.0, 1450.0, 28.0, 15.0),
];

/// A point on the middle line of a river or pool.
#[derive(Clone, Copy)]
pub struct Station {
    pub at: Vec2,
    pub level: f32,
    pub half_width: f32,
}

const fn station(east: f32, south: f32, level: f32, half_width: f32) -> Station {
    Station { at: vec2(east, south), level, half_width }
}

/// A body of liquid. A lake is a wide stretch of one.
pub struct Waterway {
    pub kind: LiquidKind,
    /// How far from the shore the land is drawn towards its level.
    pub valley_yards: f32,
    pub stations: &'static [Station],
}

#[rustfmt::skip]
pub const WATERWAYS: &[Waterway] = &[
    Waterway { kind: LiquidKind::Water, valley_yards: 60.0, stations: &[
        station(250.0, 130.0, 84.0, 2.0), station(310.0, 230.0, 70.0, 4.0), station(270.0, 330.0, 60.0, 5.0),
        station(360.0, 420.0, 50.0, 6.0), station(340.0, 520.0, 41.0, 7.0), station(410.0, 600.0, 38.0, 16.0),
        station(420.0, 650.0, 38.0, 30.0), station(570.0, 660.0, 38.0, 55.0), station(470.0, 720.0, 38.0, 60.0),
        station(270.0, 730.0, 38.0, 50.0), station(380.0, 790.0, 38.0, 70.0), station(490.0, 830.0, 38.0, 50.0), station(410.0, 930.0, 38.0, 16.0),
        station(430.0, 975.0, 38.0, 8.0), station(385.0, 1015.0, 38.0, 26.0), station(372.0, 1052.0, 38.0, 8.0),
        station(368.0, 1064.0, 37.0, 8.0), station(362.0, 1082.0, 14.0, 9.0), station(355.0, 1094.0, 12.0, 14.0),
        station(335.0, 1112.0, 12.0, 19.0), station(345.0, 1140.0, 11.0, 5.0), station(378.0, 1160.0, 7.5, 7.0),
        station(368.0, 1195.0, 4.5, 8.0), station(325.0, 1196.0, 1.6, 6.0), station(298.0, 1222.0, 0.0, 8.0),
        station(312.0, 1255.0, 0.0, 11.0), station(325.0, 1285.0, 0.0, 16.0),
    ] },
    Waterway { kind: LiquidKind::Water, valley_yards: 75.0, stations: &[
        station(-480.0, 380.0, 52.0, 3.0), station(-620.0, 470.0, 36.0, 6.0), station(-740.0, 430.0, 27.0, 7.0),
        station(-850.0, 560.0, 19.0, 9.0), station(-800.0, 700.0, 14.0, 9.0), station(-960.0, 760.0, 9.0, 11.0),
        station(-1080.0, 700.0, 6.0, 11.0), station(-1170.0, 850.0, 2.0, 12.0), station(-1180.0, 980.0, 0.0, 14.0),
        station(-1330.0, 1180.0, 0.0, 24.0),
    ] },
    Waterway { kind: LiquidKind::Magma, valley_yards: 34.0, stations: &[
        station(-900.0, -805.0, 160.0, 36.0), station(-895.0, -785.0, 160.0, 36.0), station(-890.0, -725.0, 160.0, 7.0),
        station(-915.0, -680.0, 132.0, 5.0), station(-875.0, -620.0, 92.0, 6.0), station(-930.0, -560.0, 62.0, 7.0),
        station(-895.0, -500.0, 42.0, 8.0), station(-950.0, -450.0, 34.0, 14.0), station(-1000.0, -410.0, 34.0, 48.0),
        station(-1080.0, -440.0, 34.0, 12.0), station(-1140.0, -410.0, 29.0, 8.0), station(-1190.0, -470.0, 26.0, 12.0),
        station(-1230.0, -520.0, 26.0, 34.0),
    ] },
    Waterway { kind: LiquidKind::Slime, valley_yards: 90.0, stations: &[
        station(920.0, -660.0, 14.0, 30.0), station(980.0, -620.0, 14.0, 12.0), station(1040.0, -640.0, 14.0, 44.0),
        station(1070.0, -560.0, 14.0, 10.0), station(1030.0, -510.0, 14.0, 22.0),
    ] },
    Waterway { kind: LiquidKind::Slime, valley_yards: 50.0, stations: &[
        station(900.0, -570.0, 14.0, 9.0), station(930.0, -540.0, 14.0, 20.0), station(915.0, -480.0, 14.0, 12.0),
    ] },
];

/// Each mine opens southwards from the hole nearest this point.
pub const MINES: &[Vec2] = &[vec2(212.0, 1178.0), vec2(-962.0, 446.0), vec2(646.0, 537.0)];

/// The places that each road must pass. It finds its own way between them.
#[rustfmt::skip]
pub const ROADS: &[&[Vec2]] = &[
    &[vec2(250.0, 1250.0), vec2(240.0, 1220.0), vec2(210.0, 1210.0)],
    &[vec2(210.0, 1210.0), vec2(270.0, 1190.0), vec2(300.0, 1160.0), vec2(330.0, 1170.0),
        vec2(400.0, 1190.0), vec2(410.0, 1130.0), vec2(450.0, 1020.0),
        vec2(570.0, 800.0), vec2(630.0, 650.0), vec2(650.0, 570.0)],
    &[vec2(650.0, 570.0), vec2(980.0, 450.0), vec2(1000.0, -100.0), vec2(860.0, -540.0), vec2(1150.0, -1050.0)],
    &[vec2(650.0, 570.0), vec2(200.0, 560.0), vec2(-330.0, 600.0), vec2(-700.0, 230.0), vec2(-800.0, -380.0),
        vec2(-400.0, -650.0), vec2(-150.0, -1200.0)],
    &[vec2(-700.0, 230.0), vec2(-880.0, 440.0), vec2(-960.0, 480.0)],
];

pub const ISLAND_NAME: &str = "Hornhaven";
pub const SEA_NAME: &str = "The Glass Sea";

/// Each piece of land takes the name nearest to it.
pub const PLACES: &[(&str, Vec2)] = &[
    ("Landfall Bay", vec2(320.0, 1260.0)),
    ("The Horn", HORN.centre),
    ("Gull Cliffs", vec2(-200.0, 1250.0)),
    ("Stillmere", vec2(440.0, 740.0)),
    ("Meltwater Vale", vec2(300.0, 330.0)),
    ("The Spires", SPIRES.centre),
    ("Bitter Fen", FEN.centre),
    ("The White Crown", vec2(0.0, -200.0)),
    ("Northwatch", vec2(150.0, -1100.0)),
    ("Cinder Fields", LAVA_FIELD.centre),
    ("Rustwall Canyon", MESAS.centre),
];

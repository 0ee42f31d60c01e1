//! The ground's repeating textures. A texel is a colour and a height, which decides what shows where two meet.

use glam::{FloatExt, IVec2, Vec2, Vec3, Vec4, ivec2, vec2};

use crate::{
    noise::{blobs, hash, slab},
    town::art::{
        chance::Chance,
        grid::{Grid, points},
        picture::rgb,
    },
};

/// A whole number of back tiles, so that plain stretches of ground share theirs.
pub const PERIOD_PX: IVec2 = ivec2(768, 512);

pub struct Textures {
    pub grass: Grid<Vec4>,
    pub earth: Grid<Vec4>,
    pub cobbles: Grid<Vec4>,
}

impl Textures {
    pub fn new() -> Self {
        Self { grass: grass(), earth: earth(), cobbles: cobbles() }
    }
}

/// Noise with `count` features across the period, in each direction.
fn clouds(at: IVec2, count: i32, seed: u32) -> f32 {
    blobs(at.as_vec2() / PERIOD_PX.as_vec2() * count as f32, IVec2::splat(count), seed)
}

fn anywhere(chance: &mut Chance) -> IVec2 {
    (vec2(chance.unit(), chance.unit()) * PERIOD_PX.as_vec2()).as_ivec2()
}

fn grass() -> Grid<Vec4> {
    let shades = [0x3C6030, 0x4A7034, 0x587E38, 0x688C3C, 0x7A9A44, 0x90AA4E, 0xA8BC60].map(rgb);
    let shade = |level: f32| shades[(level * shades.len() as f32).clamp(0.0, shades.len() as f32 - 1.0) as usize];
    let level = |at| 0.17 + 0.24 * clouds(at, 7, 1) + 0.2 * clouds(at, 23, 2);
    let mut grass = Grid::from_fn(IVec2::ZERO, PERIOD_PX, |at| shade(level(at) + 0.14 * hash(at / 2, 3)).extend(0.2));
    let mut chance = Chance::new(4);
    for _ in 0..5200 {
        let root = anywhere(&mut chance);
        let (level, height) = (level(root) + chance.range(-0.08, 0.2), chance.range(4.0, 9.0));
        for blade in -1..=1 {
            let lean = blade as f32 * 0.45 + chance.range(-0.2, 0.4);
            for step in 0..height as i32 {
                let rise = step as f32 / height;
                let at = root + ivec2(blade * 2 + (lean * step as f32 * rise).round() as i32, -step);
                grass[at.rem_euclid(PERIOD_PX)] = shade(level - 0.26 + 0.64 * rise).extend(1.0);
            }
        }
    }
    grass
}

fn earth() -> Grid<Vec4> {
    let relief = Grid::from_fn(IVec2::ZERO, PERIOD_PX, |at| 0.62 * clouds(at, 20, 5) + 0.38 * clouds(at, 70, 6));
    let mut earth = Grid::from_fn(IVec2::ZERO, PERIOD_PX, |at| {
        let slope = relief[(at + 1) % PERIOD_PX] - relief[at];
        let level = relief[at] * 0.7 + slope * 3.0 + 0.3 * hash(at / ivec2(2, 1), 7);
        rgb(0x94744C).lerp(rgb(0xC8AA74), (level * 6.0).round() / 6.0).extend(relief[at])
    });
    let mut chance = Chance::new(8);
    for _ in 0..1100 {
        let (center, radius) = (anywhere(&mut chance), 1.0 + 2.6 * chance.unit().powi(4));
        let color = rgb(*chance.pick(&[0xB8AC94, 0x9C8C74, 0xD0C0A0]));
        for (drop, paint) in [(ivec2(1, 1), rgb(0x70583C)), (IVec2::ZERO, color)] {
            for step in points(IVec2::splat(-4), IVec2::splat(5)) {
                if (step.as_vec2() * vec2(1.0, 1.4)).length() < radius {
                    let texel = &mut earth[(center + step + drop).rem_euclid(PERIOD_PX)];
                    *texel = paint.extend(texel.w);
                }
            }
        }
    }
    earth
}

/// Rounded stones. The height is one chance value for a whole stone, and zero in the joints.
fn cobbles() -> Grid<Vec4> {
    const STONES: i32 = 42;
    let colors: [Vec3; 5] = [0xB8AC90, 0xACA28C, 0xC4B494, 0xA49E8C, 0xBCA886].map(rgb);
    Grid::from_fn(IVec2::ZERO, PERIOD_PX, |at| {
        let mut stone = slab(9, at.as_vec2() / PERIOD_PX.as_vec2() * STONES as f32, STONES);
        let bevel =
            stone.from_centre.normalize_or_zero().dot(Vec2::new(-0.6, -0.8)) * stone.to_edge.smoothstep(0.42, 0.1);
        let light = 1.0 + 0.06 * (bevel * 2.4).round() - 0.04 * hash(at / 2, 11).round();
        match stone.to_edge > 0.09 {
            true => (colors[(stone.random.f32() * 5.0) as usize] * light).extend(0.01 + stone.random.f32()),
            false => rgb(0x746A54).extend(0.0),
        }
    })
}

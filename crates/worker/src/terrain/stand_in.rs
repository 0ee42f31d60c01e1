//! Colours for textures that are missing, so that a map's painting can still be read.

use glam::{Vec3, vec3};

/// What a word in a texture's name suggests. The last such word counts: `grassrock` is rock.
const HINTS: [(&[&str], Vec3); 7] = [
    (&["grass", "moss", "leaf", "leaves", "shrub", "forest", "weed"], vec3(95.0, 135.0, 70.0)),
    (&["rock", "stone", "cliff", "cobble", "rubble"], vec3(125.0, 122.0, 120.0)),
    (&["dirt", "mud", "soil", "road", "ground"], vec3(135.0, 105.0, 75.0)),
    (&["sand", "shore", "beach"], vec3(190.0, 172.0, 128.0)),
    (&["snow", "ice"], vec3(200.0, 210.0, 220.0)),
    (&["lava", "magma"], vec3(180.0, 80.0, 45.0)),
    (&["ash", "char"], vec3(85.0, 80.0, 80.0)),
];
const UNHINTED: Vec3 = vec3(135.0, 130.0, 125.0);
/// In levels of 255.
const LEAST_DISTANCE: f32 = 32.0;

/// A colour that suits `path`, and that stands apart from those `taken` as far as there is room.
pub fn color(path: &str, taken: &[[u8; 3]]) -> [u8; 3] {
    let name = realmview_formats::path::split(path).1;
    let last_word = |words: &[&str]| words.iter().filter_map(|word| name.rfind(word)).max();
    let hinted = HINTS.iter().filter_map(|(words, color)| Some((last_word(words)?, *color))).max_by_key(|(at, _)| *at);
    let (base, first_spread) = hinted.map_or((UNHINTED, 110.0), |(_, color)| (color, 16.0));

    let mut random = path.bytes().fold(1_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    let mut candidate = base;
    for attempt in 0..64 {
        let [red, green, blue, lightness] = [(); 4].map(|()| {
            random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (random >> 24) as f32 / 255.0 - 0.5
        });
        // Mostly lighter or darker, which looks less garish than another hue.
        let jitter = vec3(red, green, blue) * 0.55 + lightness;
        candidate =
            (base + jitter * (first_spread + 2.5 * attempt as f32)).clamp(Vec3::splat(30.0), Vec3::splat(235.0));
        if taken.iter().all(|color| Vec3::from(color.map(f32::from)).distance(candidate) >= LEAST_DISTANCE) {
            break;
        }
    }
    candidate.to_array().map(|channel| channel as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_textures_of_one_kind_stay_apart() {
        let mut taken = Vec::new();
        for index in 0..16 {
            let next = color(&format!("tileset/grass{index}.blp"), &taken);
            let distance = |other: &[u8; 3]| (0..3).map(|channel| other[channel].abs_diff(next[channel])).max();
            assert!(taken.iter().all(|other| distance(other) >= Some(17)), "{next:?} among {taken:?}");
            taken.push(next);
        }
    }

    #[test]
    fn a_name_suggests_the_colour() {
        let [red, green, blue] = color("tileset/snowland/rockygrass01.blp", &[]);
        assert!(green > red && red > blue);
    }
}

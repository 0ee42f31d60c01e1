//! Damage makes an error or a value that is safe to draw, and never a panic.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use realmview_formats::wow::blp::Blp;
use realmview_formats::wow::wdl::Wdl;
use realmview_formats::wow::wdt::Wdt;
use realmview_formats::wow::{dbc, minimap};

use crate::build::{self, TileSpec};
use crate::drawable::assert_drawable;

#[derive(Debug)]
struct Damage {
    words: Vec<(Index, usize, u32)>,
    cut: Option<Index>,
}

impl Damage {
    /// Aims just after the places where `marks` is true, since most bytes of a file steer nothing.
    fn near(&self, sound: &[u8], marks: impl Fn(&[u8]) -> bool) -> Vec<u8> {
        let mut file = sound.to_vec();
        let starts = 0..sound.len().min(48_000);
        let targets: Vec<usize> = starts.filter(|&at| at == 0 || marks(&sound[at..])).collect();
        for (target, step, word) in &self.words {
            file.iter_mut()
                .skip(target.get(&targets) + step)
                .zip(word.to_le_bytes())
                .for_each(|(byte, new)| *byte = new);
        }
        file.truncate(self.cut.map_or(sound.len(), |cut| cut.index(sound.len())));
        file
    }

    fn of_header(&self, sound: &[u8]) -> Vec<u8> {
        self.near(sound, |_| false)
    }

    fn of_tile(&self, sound: &[u8]) -> Vec<u8> {
        let tags = [b"XETM", b"DIMM", b"FDDM", b"FDOM", b"YLCM", b"LACM", b"HSCM", b"QLCM"];
        let liquid_entry = build::words(&[3072, 1]);
        let (liquid_level, chunk_flags) = (build::floats(&[10.0]), [0x43, 0, 1, 0]);
        let marks = [&liquid_entry[..], &liquid_level, &chunk_flags, &[0x14, 0, 0, 0, 0, 0, 0, 0]];
        self.near(sound, |rest| {
            tags.iter().any(|tag| rest.starts_with(*tag)) || marks.iter().any(|mark| rest.starts_with(mark))
        })
    }
}

fn damage() -> impl Strategy<Value = Damage> {
    let extremes = select(vec![u32::MAX, u32::MAX - 7, 1 << 31, 0x7f80_0000, 0x7f7f_ffff, 0xffff]);
    let step = prop_oneof![(0..8usize).prop_map(|word| word * 4), (0..32usize).prop_map(|word| word * 4), 0..128usize];
    let word = (any::<Index>(), step, prop_oneof![0..9u32, 0..5000u32, any::<u32>(), extremes]);
    (prop::collection::vec(word, 1..5), prop::option::weighted(0.1, any::<Index>()))
        .prop_map(|(words, cut)| Damage { words, cut })
}

static WHOLE_TILES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let liquid = [build::mclq(3.0), build::mclq(4.0)].concat();
    let old = build::ChunkSpec { flags: 0x14, liquid, ..build::ChunkSpec::painted(0x100, vec![9; 2048]) };
    [build::rich_tile().whole(), TileSpec::of(old).whole()]
});
static SPLIT_TILE: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| build::rich_tile().split());

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whole_tiles(damage in damage(), which in 0..2usize, wdt_big_alpha: Option<bool>) {
        build::parse_whole(&damage.of_tile(&WHOLE_TILES[which]), wdt_big_alpha).iter().for_each(assert_drawable);
    }

    #[test]
    fn split_tiles(damage in damage(), which in 0..3usize) {
        let mut files = SPLIT_TILE.clone();
        files[which] = damage.of_tile(&files[which]);
        build::parse_split(&files).iter().for_each(assert_drawable);
    }

    #[test]
    fn textures(damage in damage(), kind in select(vec![[1, 1, 0], [1, 4, 0], [2, 0, 0], [2, 8, 1], [2, 8, 7], [3, 8, 0]])) {
        let file = damage.of_header(&build::blp(kind, [9, 6], &vec![vec![0xa7; 400]; 4]));
        if let Ok(texture) = Blp::parse(&file) {
            for level in 0..texture.mips() {
                let [width, height] = texture.mip_size(level);
                prop_assert_eq!(texture.rgba(level).len() as u32, width * height * 4);
            }
        }
    }

    #[test]
    fn tables(damage in damage()) {
        let wdt = Wdt::parse(&damage.of_header(&build::wdt(4)));
        prop_assert!(wdt.iter().flat_map(|wdt| wdt.tiles.as_flattened()).all(|&index| index < 64));
        let wdl = Wdl::parse(&damage.of_header(&build::wdl()));
        prop_assert!(wdl.iter().flat_map(|wdl| &wdl.tiles).all(|tile| tile.corners.len() == 289));
        let liquids = dbc::liquid_types(&damage.of_header(&build::dbc(45, &[&[(15, 1)]], b"\0a.blp\0")));
        prop_assert!(liquids.map_or(0, |rows| rows.len()) <= 1);
        let title = dbc::map_title(&damage.of_header(&build::dbc(66, &[&[(1, 1), (5, 1)]], b"\0a\0")), "a");
        prop_assert_ne!(title, Ok(Some(String::new())));
        let minimaps = minimap::tile_files(&damage.of_header(&b"a\\map1_2.blp\tb.blp\n".repeat(8)), "a");
        prop_assert!(minimaps.iter().flat_map(|files| files.keys().flatten()).all(|&index| index < 64));
    }
}

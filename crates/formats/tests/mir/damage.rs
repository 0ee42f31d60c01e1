//! Damaged files give an error or a well-formed value, and never a panic.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use realmview_formats::mir::server::{ServerData, ServerFile};
use realmview_formats::mir::{FrameSet, Shape, draw};

use crate::build::{libraries, maps};
use crate::{server, whole_map};

#[derive(Debug)]
struct Damage {
    writes: Vec<(Index, u8)>,
    cut: Option<Index>,
}

impl Damage {
    fn apply(&self, mut file: Vec<u8>) -> Vec<u8> {
        for (at, byte) in &self.writes {
            *at.get_mut(&mut file) = *byte;
        }
        file.truncate(self.cut.map_or(usize::MAX, |cut| cut.index(file.len())));
        file
    }
}

fn damage() -> impl Strategy<Value = Damage> {
    let byte = prop_oneof![any::<u8>(), select(&[0, 1, 0x7F, 0x80, 0xFF][..])];
    (prop::collection::vec((any::<Index>(), byte), 0..8), prop::option::weighted(0.2, any::<Index>()))
        .prop_map(|(writes, cut)| Damage { writes, cut })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn maps(file in select(maps::built()), damage in damage(), tick: u32) {
        if let Ok((header, cells)) = whole_map(&damage.apply(file)) {
            prop_assert_eq!(cells.iter().count() as i32, header.bounds().size().element_product());
            let shape = Shape { width: 48, height: 2048, x: i16::MIN, y: i16::MAX };
            for (at, cell) in cells.iter() {
                for piece in draw::pieces(cell, at) {
                    prop_assert!(piece.place(at, piece.art(tick), shape).is_none_or(|rect| rect.size() == shape.size()));
                    prop_assert!(piece.art(0).library.paths().is_none_or(|[path, _]| path.starts_with("Map/")));
                }
            }
        }
    }

    #[test]
    fn libraries((_, mut files, _) in select(libraries::built()), damage in damage(), in_index: bool) {
        match files.index.take() {
            Some(index) if in_index => files.index = Some(damage.apply(index)),
            index => (files.index, files.images) = (index, damage.apply(files.images)),
        }
        if let Ok(Some(image)) = files.image(0) {
            prop_assert_eq!(image.rgba.len() as i32, image.shape.size().element_product());
        }
    }

    #[test]
    fn frame_sets(damage in damage(), frame: u32) {
        let action = |number: u8| [&[number][..], [0, 4, 0, 500_i32].map(i32::to_le_bytes).as_flattened(), &[0; 18]].concat();
        let set = FrameSet::parse(&damage.apply([vec![2, 0, 0, 0], action(0), action(1)].concat())).unwrap_or_default();
        for animation in [set.stand, set.walk].into_iter().flatten() {
            prop_assert!(animation.frame_ms > 0 && animation.image(7, frame) < u32::MAX);
        }
    }

    #[test]
    fn server_files(file in select(&ServerFile::ALL[..]), damage in damage()) {
        let text = [server::MAP_INFO, server::MON_GEN, server::MERCHANT][file as usize];
        let data = ServerData::parse(file, &String::from_utf8_lossy(&damage.apply(text.into())));
        prop_assert!(data.maps.iter().all(|map| map.id == map.id.to_lowercase()));
    }
}

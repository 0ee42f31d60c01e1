//! Which library each actor is drawn from: the user's in Crystal's layout, an original client's, or else ours.

use std::rc::Rc;

use futures_util::future::join_all;
use realmview_formats::mir::Animation;
use realmview_formats::path;
use realmview_worker::mir::library_in;

use crate::mir::load::{Kit, Libraries, Source};

/// By `Gait`.
type Gaits = [Animation; 3];

const fn gaits(rows: [(u32, u16, u16, u16); 3], base: u32) -> Gaits {
    const fn row((start, count, skip, frame_ms): (u32, u16, u16, u16), base: u32) -> Animation {
        Animation::new(base + start, count, count + skip, frame_ms)
    }
    [row(rows[0], base), row(rows[1], base), row(rows[2], base)]
}

/// Start, count, skip and milliseconds a frame.
const ON_FOOT: [(u32, u16, u16, u16); 3] = [(0, 4, 0, 500), (32, 6, 0, 100), (80, 6, 0, 100)];
const WINGS: [(u32, u16, u16, u16); 3] = [(0, 8, 0, 250), (64, 6, 0, 100), (112, 6, 0, 100)];
const RIDING: [(u32, u16, u16, u16); 3] = [(0, 4, 0, 500), (32, 8, 0, 100), (96, 6, 0, 100)];
const RIDER_AT: u32 = 416;
const RIDERS_WINGS_AT: u32 = 448;
const ORIGINAL: [(u32, u16, u16, u16); 3] = [(0, 4, 4, 200), (64, 6, 2, 90), (128, 6, 2, 120)];
const ORIGINAL_MONSTER: [(u32, u16, u16, u16); 3] = [(0, 4, 6, 200), (80, 6, 4, 160), (80, 6, 4, 160)];
/// An original client's first man is bald, bare and unarmed, so the second is shown.
const ORIGINAL_SECOND_MAN_AT: u32 = 1200;
const ORIGINAL_REGULAR_NPCS: u16 = 24;

const MONSTER: Kit = Kit::Numbered("Monster", 3);
const NPC: Kit = Kit::Numbered("NPC", 2);
const ITEMS: Kit = Kit::Named("DNItems");
const OUR_MONSTERS: [&str; 4] = ["Boar", "Wolf", "Toadstool", "Skeleton"];
const OUR_NPCS: u16 = 6;
const OUR_ITEMS: [&str; 8] =
    ["Gold", "Health Potion", "Mana Potion", "Short Sword", "Scroll", "Jade Ring", "Round Shield", "Ruby"];
/// A client's later monsters are mostly bosses, walls and gates.
const MOST_MONSTER_LOOKS: usize = 48;

#[derive(Debug, Clone, Copy)]
pub struct Look {
    pub source: Source,
    pub gaits: Gaits,
}

impl Look {
    fn still(source: Source, animation: Animation) -> Self {
        Self { source, gaits: [animation; 3] }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Mount,
    Body,
    Head,
    Wings,
    Weapon,
}

impl Part {
    /// From the back to the front, for a player who faces this way.
    pub fn order(direction: u8) -> [Self; 5] {
        use Part::{Body, Head, Mount, Weapon, Wings};
        match direction {
            0 | 6 | 7 => [Mount, Weapon, Body, Head, Wings],
            1 | 2 => [Mount, Body, Head, Wings, Weapon],
            3 | 4 => [Mount, Body, Wings, Head, Weapon],
            _ => [Mount, Weapon, Body, Wings, Head],
        }
    }

    fn crystal_kit(self) -> Kit {
        Kit::Numbered(["Mount", "CArmour", "CHair", "CHumEffect", "CWeapon"][self as usize], 2)
    }
}

pub struct Wardrobe {
    /// By `Part`.
    on_foot: [Option<Look>; 5],
    mounted: [Option<Look>; 5],
    pub monsters: Vec<(String, Look)>,
    pub items: Vec<(String, Look)>,
    users_npcs: Vec<u16>,
    has_original_npcs: bool,
}

impl Wardrobe {
    pub async fn open(libraries: Rc<Libraries>) -> Self {
        let data = libraries.finder.user.data("").await;
        let has = |name: &str| library_in(&data, name).is_some();
        let numbers = async |kit: Kit| {
            let Kit::Numbered(folder, _) = kit else { return Vec::new() };
            let listing = libraries.finder.user.data(folder).await;
            let mut numbers: Vec<u16> =
                listing.keys().filter_map(|name| path::stem_and_extension(name).0.parse().ok()).collect();
            numbers.dedup();
            numbers
        };
        let parts = [Part::Mount, Part::Body, Part::Head, Part::Wings, Part::Weapon];
        let mut found = join_all(parts.map(Part::crystal_kit).into_iter().chain([MONSTER, NPC]).map(numbers)).await;
        let (users_npcs, users_monsters) = (found.pop().unwrap_or_default(), found.pop().unwrap_or_default());
        let users = |part: Part| found[part as usize].first().map(|number| Source::User(part.crystal_kit(), *number));
        let ours = |part: Part| Source::Ours(part.crystal_kit(), 0);

        let mut on_foot = [None; 5];
        for (part, original) in parts.into_iter().skip(1).zip(["Hum", "Hair", "HumEffect", "Weapon"]) {
            on_foot[part as usize] = Some(if users(part).is_none() && has(original) {
                let source = Source::User(Kit::Named(original), 0);
                let has_second =
                    libraries.open(source).await.is_some_and(|it| it.library.count > ORIGINAL_SECOND_MAN_AT);
                Look {
                    source,
                    gaits: gaits(ORIGINAL, if has_second && part != Part::Wings { ORIGINAL_SECOND_MAN_AT } else { 0 }),
                }
            } else {
                Look {
                    source: users(part).unwrap_or(ours(part)),
                    gaits: gaits(if part == Part::Wings { WINGS } else { ON_FOOT }, 0),
                }
            });
        }
        let mounted = parts.map(|part| {
            // A client with no mounts has no riding poses either.
            let source = users(Part::Mount).and(users(part)).unwrap_or(ours(part));
            let base = [Some(0), Some(RIDER_AT), Some(RIDER_AT), Some(RIDERS_WINGS_AT), None][part as usize]?;
            Some(Look { source, gaits: gaits(RIDING, base) })
        });
        Self {
            on_foot,
            mounted,
            monsters: monsters(&users_monsters, has),
            items: items(&libraries).await,
            users_npcs,
            has_original_npcs: has("npc"),
        }
    }

    pub fn player(&self, part: Part, is_mounted: bool) -> Option<Look> {
        (if is_mounted { self.mounted } else { self.on_foot })[part as usize]
    }

    /// A monster's appearance is in the server's database, not in its text files. So the name picks one.
    pub fn monster(&self, name: &str) -> Look {
        let named = self.monsters.iter().position(|(known, _)| known.eq_ignore_ascii_case(name));
        let hash =
            name.to_lowercase().bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        self.monsters[named.unwrap_or(hash as usize % self.monsters.len())].1
    }

    pub fn npc(&self, appearance: u16) -> Look {
        let crystal = Animation::new(0, 4, 0, 450);
        if self.users_npcs.contains(&appearance) {
            Look::still(Source::User(NPC, appearance), crystal)
        } else if self.has_original_npcs {
            let start = 60 * u32::from(appearance % ORIGINAL_REGULAR_NPCS);
            Look::still(Source::User(Kit::Named("npc"), 0), Animation::new(start, 4, 0, 200))
        } else {
            Look::still(Source::Ours(NPC, appearance % OUR_NPCS), crystal)
        }
    }

    /// The appearance of each NPC library of the user's.
    pub fn users_npcs(&self) -> &[u16] {
        &self.users_npcs
    }
}

fn monsters(in_crystal: &[u16], has: impl Fn(&str) -> bool) -> Vec<(String, Look)> {
    let look = |source, rows| Look { source, gaits: gaits(rows, 0) };
    let crystal =
        in_crystal.iter().map(|&number| (format!("Monster {number}"), look(Source::User(MONSTER, number), ON_FOOT)));
    let original =
        (1..18).map(|number| (format!("Mon{number}"), number)).filter(|(name, _)| has(name)).map(|(name, number)| {
            (name, look(Source::User(Kit::Named("Mon"), number), if number == 1 { ORIGINAL } else { ORIGINAL_MONSTER }))
        });
    let users: Vec<_> = crystal.chain(original).take(MOST_MONSTER_LOOKS).collect();
    let ours = OUR_MONSTERS
        .iter()
        .zip(0..)
        .map(|(name, number)| ((*name).to_owned(), look(Source::Ours(MONSTER, number), ON_FOOT)));
    if users.is_empty() { ours.collect() } else { users }
}

async fn items(libraries: &Libraries) -> Vec<(String, Look)> {
    let look = |source, image| Look::still(source, Animation::new(image, 1, 0, 1000));
    let users = libraries.existing(Source::User(ITEMS, 0), (0..256).collect()).await;
    if users.is_empty() {
        return OUR_ITEMS
            .iter()
            .zip(0..)
            .map(|(name, image)| ((*name).to_owned(), look(Source::Ours(ITEMS, 0), image)))
            .collect();
    }
    users.into_iter().map(|(image, _)| (format!("Item {image}"), look(Source::User(ITEMS, 0), image))).collect()
}

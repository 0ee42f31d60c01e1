use realmview_formats::mir::server::Daylight;
use realmview_worker::mir::{Blend, Style};

use crate::settings::{Lod, choice, settings};

choice! {
    pub enum MirBlend {
        Auto = "auto",
        Normal = "normal",
        Additive = "additive",
        Opacity = "opacity",
    }
}

choice! {
    /// Of a server's text files, where they have no byte-order mark.
    pub enum TextEncoding {
        Gbk = "gbk",
        Utf8 = "utf-8",
        Big5 = "big5",
        Korean = "euc-kr",
        Cyrillic = "windows-1251",
        Western = "windows-1252",
    }
}

settings! {
    pub struct MirSettings {
        "View" {
            hour: f64 = 12.0, "Hour", [0.0, 24.0, 0.25];
            darkness: Option<f64> = None, "Darkness", [0.0, 1.0, 0.05];
            lod: Lod = Lod::Auto, "Level of detail";
            blend: MirBlend = MirBlend::Auto, "Blend mode";
            wireframe: bool = false, "Wireframe";
        }
        "Actors" {
            player: MirPlayer = MirPlayer::default(), "Player";
            crowd: Option<f64> = None, "Extra monsters", [0.0, 5000.0, 10.0];
        }
        "Layers" {
            layers: MirLayers = MirLayers::default(), "Layers";
            overlays: MirOverlays = MirOverlays::default(), "Overlays";
        }
        "Server files" {
            encoding: TextEncoding = TextEncoding::Gbk, "Encoding";
        }
        "Freeze" {
            time: Option<f64> = None, "Freeze time";
        }
    }
}

settings! {
    pub struct MirPlayer {
        "Actors" {
            mounted: bool = false, "Mount";
            wings: bool = true, "Wings";
            weapon: bool = true, "Weapon";
        }
    }
}

settings! {
    pub struct MirLayers {
        "Layers" {
            background: bool = true, "Background";
            back: bool = true, "Back";
            middle: bool = true, "Middle";
            front: bool = true, "Front";
            actors: bool = true, "Actors";
            ghost: bool = true, "Ghost";
            effects: bool = true, "Effects";
            lights: bool = true, "Lights";
            names: bool = true, "Names";
        }
    }
}

settings! {
    pub struct MirOverlays {
        "Overlays" {
            grid: bool = false, "Cell grid";
            blocked: bool = false, "Blocked cells";
            doors: bool = false, "Doors";
            lights: bool = false, "Light cells";
            missing: bool = false, "Missing images";
            portals: bool = true, "Portals";
            spawns: bool = false, "Spawn areas";
            npcs: bool = false, "NPCs";
        }
    }
}

impl MirSettings {
    pub(super) fn style(&self, schematic: bool) -> Style {
        let MirOverlays { blocked, doors, lights, missing, .. } = self.overlays;
        let layers = [self.layers.back, self.layers.middle, self.layers.front];
        let forced_blend = match self.blend {
            MirBlend::Auto => None,
            MirBlend::Normal => Some(Blend::Normal),
            MirBlend::Additive => Some(Blend::Additive),
            MirBlend::Opacity => Some(Blend::Opacity(128)),
        };
        Style { forced_blend, layers, schematic, blocked, doors, lights, missing }
    }

    /// The grey by which unlit places are multiplied. `None` is full day, with no light pass.
    pub(super) fn ambient(&self, daylight: Daylight, schematic: bool) -> Option<u8> {
        let grey = match (self.darkness, daylight, self.hour) {
            (Some(darkness), ..) => (255.0 * (1.0 - darkness)).round() as u8,
            (_, Daylight::AlwaysDay, _) | (_, Daylight::ByTheHour, 7.0..18.0) => 255,
            // A schematic must stay readable.
            _ if schematic => 130,
            (_, Daylight::ByTheHour, 5.0..20.0) => 50,
            _ => 0,
        };
        (self.layers.lights && grey < 255).then_some(grey)
    }
}

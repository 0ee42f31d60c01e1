//! The kinds of ground on the island.

use crate::wow::Scroll;

/// In the order of a chunk's layers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Material {
    Grass,
    Meadow,
    ForestFloor,
    Sand,
    Mud,
    Ash,
    Dust,
    Gravel,
    Rock,
    DarkRock,
    RedRock,
    Snow,
    Ice,
    Surf,
    Road,
    Lava,
}

pub const MATERIALS: usize = Material::ALL.len();

impl Material {
    pub const ALL: [Self; 16] = [
        Self::Grass,
        Self::Meadow,
        Self::ForestFloor,
        Self::Sand,
        Self::Mud,
        Self::Ash,
        Self::Dust,
        Self::Gravel,
        Self::Rock,
        Self::DarkRock,
        Self::RedRock,
        Self::Snow,
        Self::Ice,
        Self::Surf,
        Self::Road,
        Self::Lava,
    ];
    pub const PLANTS: [Self; 3] = [Self::Grass, Self::Meadow, Self::ForestFloor];
    pub const STONES: [Self; 3] = [Self::Rock, Self::DarkRock, Self::RedRock];

    pub fn texture(self) -> String {
        format!("Tileset/Island/{self:?}.blp")
    }

    pub fn specular_texture(self) -> String {
        format!("Tileset/Island/{self:?}_s.blp")
    }

    pub fn scroll(self) -> Option<Scroll> {
        matches!(self, Self::Lava | Self::Surf).then_some(Scroll { direction: 4, speed: 1 })
    }

    pub fn glows(self) -> bool {
        self == Self::Lava
    }

    /// How much it would be missed, for when a chunk needs more than four.
    pub fn importance(self) -> f32 {
        match self {
            Self::Road => 60.0,
            Self::Lava | Self::Rock | Self::DarkRock | Self::RedRock | Self::Grass => 8.0,
            Self::Sand | Self::Snow => 4.0,
            Self::Gravel | Self::Surf => 3.0,
            Self::Meadow => 0.6,
            _ => 1.0,
        }
    }
}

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
    Road,
    Lava,
}

pub const MATERIALS: usize = Material::ALL.len();

impl Material {
    pub const ALL: [Self; 15] = [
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
        Self::Road,
        Self::Lava,
    ];

    pub fn texture(self) -> String {
        format!("Tileset/Island/{self:?}.blp")
    }

    pub fn specular_texture(self) -> String {
        format!("Tileset/Island/{self:?}_s.blp")
    }

    pub fn scroll(self) -> Option<Scroll> {
        (self == Self::Lava).then_some(Scroll { direction: 4, speed: 1 })
    }

    pub fn glows(self) -> bool {
        self == Self::Lava
    }

    /// How much it would be missed, for when a chunk needs more than four.
    pub fn importance(self) -> f32 {
        match self {
            Self::Road => 60.0,
            Self::Lava | Self::Rock | Self::RedRock => 8.0,
            Self::Sand | Self::Snow | Self::Grass => 4.0,
            Self::Gravel => 3.0,
            Self::DarkRock => 5.0,
            Self::Meadow => 0.8,
            _ => 1.0,
        }
    }
}

use glam::Vec2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    /// The left button, or a finger.
    Primary,
    Secondary,
}

/// What the visitor did. Points are in CSS pixels from the canvas's top left.
#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    Drag {
        from: Vec2,
        to: Vec2,
        button: Button,
    },
    /// Two fingers: their midpoint moved, and their distance grew by the factor `scale`.
    Pinch {
        from: Vec2,
        to: Vec2,
        scale: f32,
    },
    /// Positive notches are away from the visitor, which zooms in.
    Wheel {
        at: Vec2,
        notches: f32,
    },
    /// A press and release with no drag between.
    Tap {
        at: Vec2,
        button: Button,
    },
    Hover(Option<Vec2>),
    /// A key went down, by its `KeyboardEvent.code`.
    Key(String),
}

/// The keys held down, by their `KeyboardEvent.code`.
#[derive(Debug, Clone, Default)]
pub struct Keys(Vec<String>);

impl Keys {
    pub fn set(&mut self, code: &str, down: bool) {
        self.0.retain(|held| held != code);
        self.0.extend(down.then(|| code.to_owned()));
    }

    pub fn any(&self, codes: &[&str]) -> bool {
        self.0.iter().any(|held| codes.contains(&held.as_str()))
    }

    /// -1, 0 or 1.
    pub fn axis(&self, negative: &[&str], positive: &[&str]) -> f32 {
        f32::from(i8::from(self.any(positive)) - i8::from(self.any(negative)))
    }

    /// WASD and the arrows: x to the right, y up the screen.
    pub fn direction(&self) -> Vec2 {
        let x = self.axis(&["KeyA", "ArrowLeft"], &["KeyD", "ArrowRight"]);
        Vec2::new(x, self.axis(&["KeyS", "ArrowDown"], &["KeyW", "ArrowUp"]))
    }

    pub fn shift(&self) -> bool {
        self.any(&["ShiftLeft", "ShiftRight"])
    }
}

//! Each setting is declared once, with [`settings!`]. Its checks, its TypeScript type, its place in the link and its
//! control in the panel all follow from that.

mod value;

use std::cell::Cell;

use serde::Serialize;
pub use value::Value;

/// What the page needs to show one setting.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Control {
    /// With dots for members of object settings: `layers.fog`.
    pub name: String,
    pub label: &'static str,
    pub group: &'static str,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "boolean | number | string | null"))]
    pub default: Value,
    pub nullable: bool,
    // Naming the type makes tsify write an intersection; an interface cannot extend a union.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Widget"))]
    #[serde(flatten)]
    pub widget: Widget,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Widget {
    Toggle,
    Choice {
        options: &'static [&'static str],
    },
    Range {
        min: f64,
        max: f64,
        step: f64,
    },
    #[default]
    Number,
}

/// A type that a setting can have.
pub trait Setting {
    fn get(&self) -> Value;

    /// `control` has the setting's name, for the message, and its range.
    fn set(&mut self, value: &Value, control: &Control) -> Result<(), String>;

    /// Completes `control`, taking `self` as the default.
    fn describe(&self, control: Control, controls: &mut Vec<Control>);
}

impl Setting for bool {
    fn get(&self) -> Value {
        Value::Bool(*self)
    }

    fn set(&mut self, value: &Value, control: &Control) -> Result<(), String> {
        let Value::Bool(value) = value else { return Err(value.is_not(&control.name, "true or false")) };
        *self = *value;
        Ok(())
    }

    fn describe(&self, control: Control, controls: &mut Vec<Control>) {
        controls.push(Control { default: self.get(), widget: Widget::Toggle, ..control });
    }
}

impl Setting for f64 {
    fn get(&self) -> Value {
        Value::Number(*self)
    }

    fn set(&mut self, value: &Value, control: &Control) -> Result<(), String> {
        *self = match control.widget {
            Widget::Range { min, max, .. } => value.number_in(&control.name, min..=max)?,
            _ => value.number(&control.name)?,
        };
        Ok(())
    }

    fn describe(&self, control: Control, controls: &mut Vec<Control>) {
        controls.push(Control { default: self.get(), ..control });
    }
}

impl Setting for Option<f64> {
    fn get(&self) -> Value {
        self.map_or(Value::Null, Value::Number)
    }

    fn set(&mut self, value: &Value, control: &Control) -> Result<(), String> {
        if *value == Value::Null {
            *self = None;
            return Ok(());
        }
        self.insert(0.0).set(value, control)
    }

    fn describe(&self, control: Control, controls: &mut Vec<Control>) {
        controls.push(Control { default: self.get(), nullable: true, ..control });
    }
}

/// The settings of one kind of scene, as the API sees them.
pub trait Settings {
    fn values(&self) -> Value;

    /// Changes all that `patch` names or, on an error, nothing.
    fn apply(&self, patch: &Value) -> Result<(), String>;

    fn controls(&self) -> Vec<Control>;
}

impl<S: Setting + Copy + Default> Settings for Cell<S> {
    fn values(&self) -> Value {
        self.get().get()
    }

    fn apply(&self, patch: &Value) -> Result<(), String> {
        let mut settings = self.get();
        settings.set(patch, &Control::default())?;
        self.set(settings);
        Ok(())
    }

    fn controls(&self) -> Vec<Control> {
        let mut controls = Vec::new();
        S::default().describe(Control::default(), &mut controls);
        controls
    }
}

/// One field of a [`settings!`] struct, so that the logic below is compiled once for all of them.
pub struct Field<'a> {
    pub snake_name: &'static str,
    pub label: &'static str,
    pub group: &'static str,
    pub range: &'a [f64],
    pub setting: &'a mut dyn Setting,
}

impl Field<'_> {
    fn name(&self) -> String {
        let mut words = self.snake_name.split('_');
        let first = words.next().unwrap_or_default().to_owned();
        words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
    }

    fn control(&self, parent: &Control) -> Control {
        let widget = match *self.range {
            [min, max, step] => Widget::Range { min, max, step },
            _ => Widget::Number,
        };
        Control {
            name: parent.member(&self.name()),
            label: self.label,
            group: self.group,
            widget,
            ..Control::default()
        }
    }

    pub fn get_all(fields: &[Self]) -> Value {
        Value::Object(fields.iter().map(|field| (field.name(), field.setting.get())).collect())
    }

    pub fn set_all(fields: &mut [Self], patch: &Value, parent: &Control) -> Result<(), String> {
        for (name, value) in patch.members(if parent.name.is_empty() { "settings" } else { &parent.name })? {
            let Some(field) = fields.iter_mut().find(|field| field.name() == *name) else {
                let known: Vec<String> = fields.iter().map(Field::name).collect();
                return Err(format!("there is no setting {}; there are {}", parent.member(name), known.join(", ")));
            };
            let control = field.control(parent);
            field.setting.set(value, &control)?;
        }
        Ok(())
    }

    pub fn describe_all(fields: &[Self], parent: &Control, controls: &mut Vec<Control>) {
        for field in fields {
            field.setting.describe(field.control(parent), controls);
        }
    }
}

impl Control {
    fn member(&self, name: &str) -> String {
        if self.name.is_empty() { name.to_owned() } else { format!("{}.{name}", self.name) }
    }
}

/// Declares a struct of settings, under the panel's headings: `name: Type = default, "Label", [min, max, step];`.
/// The range is for numbers and optional. A field can be another such struct, which `set` then merges.
macro_rules! settings {
    ($(#[$doc:meta])* pub struct $name:ident {
        $($group:literal { $($(#[$field_doc:meta])* $field:ident: $type:ty = $default:expr, $label:literal $(, [$($range:expr),*])?;)* })*
    }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq)]
        #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), serde(rename_all = "camelCase"), tsify(missing_as_null))]
        pub struct $name {
            $($($(#[$field_doc])* pub $field: $type,)*)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($($field: $default,)*)* }
            }
        }

        impl $name {
            fn fields(&mut self) -> Vec<$crate::settings::Field<'_>> {
                vec![$($($crate::settings::Field {
                    snake_name: stringify!($field),
                    label: $label,
                    group: $group,
                    range: &[$($($range),*)?],
                    setting: &mut self.$field,
                },)*)*]
            }
        }

        impl $crate::settings::Setting for $name {
            fn get(&self) -> $crate::settings::Value {
                $crate::settings::Field::get_all(&{ *self }.fields())
            }

            fn set(&mut self, patch: &$crate::settings::Value, control: &$crate::settings::Control) -> Result<(), String> {
                $crate::settings::Field::set_all(&mut self.fields(), patch, control)
            }

            fn describe(&self, control: $crate::settings::Control, controls: &mut Vec<$crate::settings::Control>) {
                $crate::settings::Field::describe_all(&{ *self }.fields(), &control, controls);
            }
        }
    };
}
pub(crate) use settings;

/// Declares a setting that is one of a few words.
macro_rules! choice {
    ($(#[$doc:meta])* pub enum $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
        pub enum $name {
            $($(#[$variant_doc])* #[cfg_attr(target_arch = "wasm32", serde(rename = $word))] $variant,)*
        }

        impl $name {
            const WORDS: &[&str] = &[$($word),*];

            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl $crate::settings::Setting for $name {
            fn get(&self) -> $crate::settings::Value {
                $crate::settings::Value::Text(self.word().to_owned())
            }

            fn set(&mut self, value: &$crate::settings::Value, control: &$crate::settings::Control) -> Result<(), String> {
                *self = [$(Self::$variant),*][value.one_of(&control.name, Self::WORDS)?];
                Ok(())
            }

            fn describe(&self, control: $crate::settings::Control, controls: &mut Vec<$crate::settings::Control>) {
                let widget = $crate::settings::Widget::Choice { options: Self::WORDS };
                controls.push($crate::settings::Control { default: self.get(), widget, ..control });
            }
        }
    };
}
pub(crate) use choice;

choice! {
    /// The level of detail, in either game.
    pub enum Lod {
        Auto = "auto",
        High = "high",
        Low = "low",
    }
}

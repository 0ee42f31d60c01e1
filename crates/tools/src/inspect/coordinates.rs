//! The place that a pasted line names: a `.go xyz` or `@move` command, or bare numbers.

use realmview_formats::index::{MapEntry, MapKind};
use realmview_worker::LoadError;
use serde::{Deserialize, Serialize};

use super::map_names::{MapNames, on_map};
use super::number::{self, is_number};
use super::quoted;
use crate::{Data, Progress, Tool};

const MAX_LINE_BYTES: usize = 1000;
const FORMS: &str = "Write “.go xyz X Y Z map”, “@move X Y”, “@move map X Y”, or only the numbers.";

#[derive(Serialize, Deserialize)]
pub struct Locate {
    pub line: String,
    pub open_map: Option<MapEntry>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Location {
    map: String,
    position: Vec<f64>,
}

impl Tool for Locate {
    const NAME: &'static str = "locate";
    /// The error is a message for the user.
    type Output = Result<Location, String>;

    async fn run(self, data: &dyn Data, _: Progress<'_>) -> Result<Self::Output, LoadError> {
        Ok(locate(&self.line, self.open_map.as_ref(), &MapNames::read(data).await))
    }
}

fn locate(line: &str, open_map: Option<&MapEntry>, maps: &MapNames) -> Result<Location, String> {
    if line.len() > MAX_LINE_BYTES {
        return Err(format!("That is too long for one place. {FORMS}"));
    }
    let line = number::narrow(line).to_lowercase();
    let words = split(&line, |c| c.is_whitespace() || ";:=()[]{}\"`“”".contains(c));
    let (commanded, most_axes, words) = match words[..] {
        [".go" | "go", "xyz", ..] => (Some(MapKind::Terrain), 3, &words[2..]),
        [".go" | "go", "xy", ..] => (Some(MapKind::Terrain), 2, &words[2..]),
        [".go", ..] => (Some(MapKind::Terrain), 3, &words[1..]),
        ["@move" | "@mapmove" | "@positionmove", ..] => (Some(MapKind::Mir), 2, &words[1..]),
        _ => (None, 3, &words[..]),
    };
    let mut kind = commanded.or(open_map.map(|map| map.kind)).unwrap_or(MapKind::Terrain);
    // A comma is a decimal mark only where spaces already part the numbers, and never in a cell.
    let keeps_commas = kind == MapKind::Terrain && words.iter().filter(|word| is_number(word)).count() >= 2;
    let mut words: Vec<&str> = words.iter().flat_map(|word| split(word, |c| c == ',' && !keeps_commas)).collect();
    words.retain(|word| !["x", "y", "z", "map"].contains(word));

    let numbers_first = words.iter().take_while(|word| is_number(word)).count();
    if commanded.is_none() && numbers_first > 3 {
        kind = MapKind::Terrain;
    }
    let (name, axes) = match numbers_first {
        0 => words.split_at(words.iter().position(|word| is_number(word)).unwrap_or(0)),
        3 if kind == MapKind::Mir && words.len() == 3 => words.split_at(1),
        _ => {
            let (axes, rest) = words.split_at(numbers_first.min(most_axes));
            // The way to face can follow the map's id.
            (if numbers_first == words.len() && rest.len() == 2 { &rest[..1] } else { rest }, axes)
        }
    };
    let usual_mark = axes.iter().find_map(|axis| number::decimal_mark(axis));
    let parse = |axis: &&str| number::parse(axis, usual_mark.or(axis.contains('.').then_some('.')));
    let axes: Vec<f64> = axes.iter().map(parse).collect::<Result<_, _>>().map_err(|why| format!("{why}. {FORMS}"))?;
    let ([x, y] | [x, y, _]) = axes[..] else { return Err(format!("That names no place. {FORMS}")) };

    let name = name.join(" ");
    let map = match open_map {
        Some(map) if name.is_empty() => map,
        None if name.is_empty() => return Err("No map is open, so the line must name one.".to_owned()),
        _ => maps.find(&name, kind).ok_or_else(|| maps.why_not_found(&name, kind))?,
    };
    if commanded.is_some_and(|kind| kind != map.kind) {
        let (is, is_for) = if map.kind == MapKind::Mir { ("a Mir map", "terrain") } else { ("terrain", "a Mir map") };
        return Err(format!(
            "That line is for {is_for}, and {} is {is}. Put the right map in the line.",
            quoted(&map.name)
        ));
    }
    let (point, z) = on_map(map.kind, [x, y], axes.get(2).copied()).map_err(|why| format!("No such place: {why}."))?;
    Ok(Location { map: map.name.clone(), position: point.into_iter().chain(z).collect() })
}

fn split(text: &str, is_gap: impl Fn(char) -> bool) -> Vec<&str> {
    text.split(is_gap).map(|word| word.trim_matches(',')).filter(|word| !word.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inspect::map_names::for_tests;

    fn located(open_map: &str, line: &str) -> Result<Location, String> {
        let maps = for_tests();
        locate(line, maps.find(open_map, MapKind::Mir), &maps)
    }

    #[test]
    fn each_form_names_its_place() {
        let point: &[f64] = &[-120.5, 300.0, 45.25];
        let cases = [
            ("Isle", ".go xyz -120.5 300 45.25", "Isle", point),
            ("D5", "  .GO XYZ -120.5 300 45.25 801 3.14\r\n", "Isle", point),
            ("0", ".go xyz -120.5 300 45.25 0", "Azeroth", point),
            ("Isle", ".go xyz -120,5 300 45,25 Eastern Kingdoms", "Azeroth", point),
            ("Isle", "[-120.5, 300, 45.25]", "Isle", point),
            ("Isle", "-120.5,300,45.25", "Isle", point),
            ("Isle", "X: -120.5 Y: 300 Z: 45.25 Map: 0", "Azeroth", point),
            ("D5", "-120.5\t300\t45.25\t801", "Isle", point),
            ("D5", "isle -120.5 300 45.25", "Isle", point),
            ("Isle", ".go xy 1.125 300 0", "Azeroth", &[1.125, 300.0]),
            ("D5", "@move 12 345", "D5", &[12.0, 345.0]),
            ("D5", "１２，345", "D5", &[12.0, 345.0]),
            ("D5", "12,345", "D5", &[12.0, 345.0]),
            ("D5", "0110 12:345", "0110", &[12.0, 345.0]),
            ("Isle", "@Move 0 12 345", "0", &[12.0, 345.0]),
            ("Isle", "@mapmove d5 12 345", "D5", &[12.0, 345.0]),
        ];
        for (open_map, line, map, position) in cases {
            assert_eq!(
                located(open_map, line),
                Ok(Location { map: map.to_owned(), position: position.into() }),
                "{line}"
            );
        }
    }

    #[test]
    fn a_bad_line_is_told_why() {
        let cases = [
            ("Isle", "", "names no place"),
            ("Isle", "hello there", "“hello” is not a number"),
            ("Isle", ".go xyz 5", "names no place"),
            ("Isle", ".go xyz 1 2 3 1", "Map 1 is “kalimdor”, which is not in this data"),
            ("Isle", ".go xyz 1 2 3 999", "has no map 999"),
            ("Isle", "1e30 2", "outside the world"),
            ("Isle", "1,234 5,678", "could be"),
            ("Isle", "@move 1 2", "is for a Mir map"),
            ("D5", ".go xyz 1 2 3", "is for terrain"),
            ("D5", "@move cave 1 2", "no map called “cave”"),
            ("D5", "@move -1 2", "negative"),
            ("none", "1 2", "No map is open"),
        ];
        for (open_map, line, cause) in cases {
            let result = located(open_map, line);
            assert!(result.as_ref().is_err_and(|message| message.contains(cause)), "{line}: {result:?}");
        }
    }
}

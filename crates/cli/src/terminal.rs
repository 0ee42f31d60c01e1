//! Text for people to read.

use std::io::{self, ErrorKind, Write};

use serde::Serialize;

/// What a terminal would obey, or what turns the writing direction.
fn is_command(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Names come from users' files, so commands in them are spelled out.
pub fn plain(text: &str) -> String {
    spelled_out(text, |letter| letter.escape_default().to_string())
}

/// The lines of a JSON document, in which commands are escaped too, though JSON lets some of them stand.
pub fn json_lines(value: &impl Serialize) -> serde_json::Result<Vec<String>> {
    let escaped = |line| spelled_out(line, |letter| format!("\\u{:04x}", u32::from(letter)));
    Ok(serde_json::to_string_pretty(value)?.lines().map(escaped).collect())
}

fn spelled_out(text: &str, spell: fn(char) -> String) -> String {
    let mut plain = String::new();
    for letter in text.chars() {
        if is_command(letter) {
            plain += &spell(letter);
        } else {
            plain.push(letter);
        }
    }
    plain
}

pub fn warn(warning: impl ToString) {
    eprintln!("warning: {}", plain(&warning.to_string()));
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A reader that has seen enough, such as `head`, is no failure.
pub fn print_lines(lines: &[String]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match lines.iter().try_for_each(|line| writeln!(out, "{}", plain(line))) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

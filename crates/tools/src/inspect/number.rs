//! Numbers as people and spreadsheets write them: with a decimal point or comma, and perhaps grouped by thousands.

use super::quoted;

/// With the full-width digits and marks of an East Asian keyboard as ASCII.
pub fn narrow(text: &str) -> String {
    let ascii = |wide: char| char::from((u32::from(wide) - u32::from('！')) as u8 + b'!');
    text.chars().map(|c| if ('！'..='～').contains(&c) { ascii(c) } else { c }).collect()
}

/// Without the spaces and apostrophes that group digits, and with a plain minus.
fn tidy(text: &str) -> String {
    let text = narrow(text.trim());
    let signed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).map(|inner| format!("-{inner}"));
    let text = signed.as_deref().unwrap_or(&text).trim_start_matches('\'').replace(['−', '–'], "-");
    ungroup(&text, |c| c.is_whitespace() || "'’".contains(c)).unwrap_or(text)
}

/// `None` unless three digits follow each mark.
fn ungroup(text: &str, is_mark: impl Fn(char) -> bool + Copy) -> Option<String> {
    let is_group = |rest: &str| rest.bytes().take_while(u8::is_ascii_digit).count() == 3;
    text.split(is_mark).skip(1).all(is_group).then(|| text.replace(is_mark, ""))
}

/// The decimal mark that this number shows its writer to use. `1,234` and `1.234` show none.
pub fn decimal_mark(text: &str) -> Option<char> {
    let text = tidy(text);
    let (before, after) = text.rsplit_once(['.', ','])?;
    let mark = char::from(text.as_bytes()[before.len()]);
    let leading = before.trim_start_matches(['-', '+']);
    let could_group = after.len() == 3 && (1..=3).contains(&leading.len()) && !leading.starts_with('0');
    if before.contains(mark) { Some(other_mark(mark)) } else { (!could_group).then_some(mark) }
}

fn other_mark(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// `usual_mark` settles what the number itself leaves open.
pub fn parse(text: &str, usual_mark: Option<char>) -> Result<f64, String> {
    let tidied = tidy(text);
    let read = |mark: char| {
        let plain = ungroup(&tidied, |c| c == other_mark(mark))?.replace(',', ".");
        plain.parse::<f64>().ok().filter(|value| value.is_finite())
    };
    match decimal_mark(text).or(usual_mark).map_or([read('.'), read(',')], |mark| [read(mark); 2]) {
        [Some(one), Some(other)] if one != other => Err(format!(
            "{} could be {one} or {other}: write it without a mark for thousands, or with two decimals",
            quoted(text)
        )),
        [Some(value), _] | [_, Some(value)] => Ok(value),
        _ => Err(format!("{} is not a number", quoted(text))),
    }
}

pub fn is_number(text: &str) -> bool {
    parse(text, Some('.')).is_ok()
}

/// An id, which a spreadsheet may have saved as `530.00`.
pub fn whole(text: &str) -> Option<u32> {
    parse(text, None).ok().filter(|value| f64::from(*value as u32) == *value).map(|value| value as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_number_agree() {
        for text in [
            "-1234.5",
            " -1234,5 ",
            "-1,234.5",
            "−1.234,50",
            "-1\u{a0}234,5",
            "-1'234.5",
            "(1234.5)",
            "－１２３４．５",
            "-1.2345E+03",
        ] {
            assert_eq!(parse(text, None), Ok(-1234.5), "{text}");
        }
    }

    #[test]
    fn what_could_be_two_numbers_is_not_guessed() {
        assert!(parse("1,234", None).is_err_and(|message| message.contains("1234 or 1.234")));
        assert_eq!(['.', ','].map(|mark| parse("1,234", Some(mark))), [Ok(1234.0), Ok(1.234)]);
        assert_eq!(["0,125", "1234,567"].map(|text| parse(text, None)), [Ok(0.125), Ok(1234.567)]);
    }

    #[test]
    fn other_text_is_no_number() {
        for text in ["", "NaN", "inf", "1e999", "12 34", "1,2,3", "1.2.3", "#REF!", "é.é", "("] {
            assert!(!is_number(text), "{text}");
        }
    }
}

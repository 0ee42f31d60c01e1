//! The damage. Binary files get it in the fields of their records, and text in its words and lines.

use std::ops::Range;

use fastrand::Rng;

use crate::seed::Seed;

/// With the bits of NaN, infinity and the largest float.
const EXTREMES: [u32; 12] =
    [0, 1, 0xff, 0x7fff, 0x8000, 0xffff, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff, 0x7fc0_0000, 0x7f80_0000, 0x7f7f_ffff];
const WORDS: &str = "0 -1 1.5 1,234 63 64 255 4096 65535 65536 2147483648 4294967295 18446744073709551615 1e38 1e999 \
    NaN null \" [ ] { } ( ) , ; : | # -> / \\ .. . _ %d x map loadgen loadmapinfo .map .adt .wdt .blp .zip .mpq \
    İ ß 鹿 ９ − \u{a0} \u{feff} \u{fffd} \0 \t \r \n";

pub fn damaged(seed: &Seed, random: &mut Rng) -> Vec<u8> {
    let mut bytes = seed.bytes.clone();
    for _ in 0..=random.u32(1..16).trailing_zeros() + random.u32(..2) {
        match random.choice(&seed.records) {
            Some(record) => damage_record(&mut bytes, record, random),
            None => damage_text(&mut bytes, random),
        }
    }
    seed.sealed(bytes)
}

fn damage_record(bytes: &mut Vec<u8>, record: &Range<usize>, random: &mut Rng) {
    let record = record.start.min(bytes.len())..record.end.min(bytes.len());
    if record.is_empty() {
        return;
    }
    let (reach, width) = (pick(random, &[16, 32, 144, usize::MAX]), pick(random, &[1, 2, 4, 4]));
    let alignment = pick(random, &[1, width, width]);
    let at = record.start + within(random, reach.min(record.len())) / alignment * alignment;
    match random.u32(..32) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(record)),
        2 => drop(bytes.splice(at..at, bytes[record].to_vec())),
        3 => bytes[at..record.end].fill(pick(random, &[0, 0xff])),
        4 => bytes[at..record.end].iter_mut().take(64).for_each(|byte| *byte = random.u8(..)),
        _ => {
            let value = field_value(bytes, at, random);
            bytes[at..].iter_mut().zip(&value.to_le_bytes()[..width]).for_each(|(byte, new)| *byte = *new);
        }
    }
}

fn field_value(bytes: &[u8], at: usize, random: &mut Rng) -> u32 {
    let word_at = |at: usize| u32::from_le_bytes(std::array::from_fn(|nth| bytes.get(at + nth).copied().unwrap_or(0)));
    let near = |value: u32, random: &mut Rng| value.wrapping_add_signed(random.i32(-9..=9));
    match random.u32(..9) {
        0 => pick(random, &EXTREMES),
        1 => near(pick(random, &EXTREMES), random),
        2 => near(word_at(at), random),
        3 => word_at(at) ^ 1 << random.u32(..32),
        4 => near(pick(random, &[bytes.len(), bytes.len() - at]) as u32, random),
        // A sum with another offset in the file wraps around in 32 bits.
        5 => random.u32(..=bytes.len() as u32).wrapping_neg(),
        6 => word_at(within(random, bytes.len()) & !3),
        7 => random.u32(..16),
        _ => random.u32(..) >> random.u32(..32),
    }
}

fn damage_text(text: &mut Vec<u8>, random: &mut Rng) {
    let around = |random: &mut Rng, is_inside: fn(&u8) -> bool| {
        let at = within(random, text.len() + 1);
        let before = text[..at].iter().rev().take_while(|byte| is_inside(byte)).count();
        at - before..at + text[at..].iter().take_while(|byte| is_inside(byte)).count()
    };
    let [word, other] = [(); 2].map(|()| around(random, u8::is_ascii_alphanumeric));
    let line = around(random, |byte| *byte != b'\n');
    let odd = || WORDS.split(' ').chain([" "]);
    let odd = odd().nth(within(random, odd().count())).unwrap().as_bytes().to_vec();
    let (old, new) = match random.u32(..32) {
        0 => (word.start..text.len(), Vec::new()),
        1 => (line, Vec::new()),
        2 => (word.clone(), text[word].repeat(within(random, 80))),
        3..6 => (line.start..line.start, [&text[line], b"\n"].concat()),
        6..8 => (word.end..word.end, vec![random.u8(..)]),
        8..11 => (word.end..text.len().min(word.end + 1), Vec::new()),
        11..16 => (word, text[other].to_vec()),
        16..22 => (word.end..word.end, odd),
        _ => (word, odd),
    };
    text.splice(old, new);
}

/// Below `count`.
fn within(random: &mut Rng, count: usize) -> usize {
    random.u32(..count as u32) as usize
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[within(random, choices.len())]
}

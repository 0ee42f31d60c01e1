//! Reads many pieces of a file in few requests.

use std::ops::Range;

use futures_util::future::try_join_all;

use crate::{FileRef, Files, LoadError};

const LONGEST_REQUEST: u64 = 4 << 20;

/// The bytes of each range. Ranges no more than `gap` apart share a request.
pub async fn read_merged(
    files: &dyn Files,
    file: &FileRef,
    ranges: &[Range<u64>],
    gap: u64,
) -> Result<Vec<Vec<u8>>, LoadError> {
    let requests = merge(ranges, gap);
    let bodies = try_join_all(requests.iter().map(|request| files.read(file, Some(request.clone())))).await?;
    let cut = |range: &Range<u64>| {
        let nth = requests.partition_point(|request| request.start <= range.start) - 1;
        let within = |at: u64| (at - requests[nth].start).min(bodies[nth].len() as u64) as usize;
        bodies[nth][within(range.start)..within(range.end)].to_vec()
    };
    Ok(ranges.iter().map(cut).collect())
}

fn merge(ranges: &[Range<u64>], gap: u64) -> Vec<Range<u64>> {
    let mut sorted: Vec<_> = ranges.iter().map(|range| (range.start, range.end)).collect();
    crate::order::sort_by_key(&mut sorted, |range| range.0);
    let mut requests: Vec<Range<u64>> = Vec::new();
    for (start, end) in sorted {
        match requests.last_mut() {
            Some(last) if start <= last.end + gap && start - last.start < LONGEST_REQUEST => {
                last.end = last.end.max(end)
            }
            _ => requests.push(start..end),
        }
    }
    requests
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_share_a_request() {
        assert_eq!(merge(&[100..110, 0..10, 14..20, 0..5, 25..30], 4), [0..20, 25..30, 100..110]);
        let halves = [0..LONGEST_REQUEST, LONGEST_REQUEST..2 * LONGEST_REQUEST];
        assert_eq!(merge(&halves, 4), halves);
    }
}

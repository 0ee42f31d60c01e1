//! The one sort of the viewer and its workers. Every other use of the standard one adds kilobytes to the download.

/// Stable.
pub fn sort_by_key<T>(items: &mut [T], key: impl FnMut(&T) -> u64) {
    let keys: Vec<u64> = items.iter().map(key).collect();
    for (place, other) in swaps(&keys).into_iter().enumerate() {
        items.swap(place, other);
    }
}

/// For each place in turn, the place to swap it with.
#[inline(never)]
fn swaps(keys: &[u64]) -> Vec<usize> {
    let mut sorted: Vec<(u64, usize)> = keys.iter().copied().zip(0..).collect();
    sorted.sort_unstable();
    let mut swaps = Vec::with_capacity(keys.len());
    // The item that began in each place, and the place where each item is now.
    let mut item_at: Vec<usize> = (0..keys.len()).collect();
    let mut place_of = item_at.clone();
    for (place, (_, item)) in sorted.into_iter().enumerate() {
        let (from, displaced) = (place_of[item], item_at[place]);
        (item_at[from], place_of[displaced]) = (displaced, from);
        swaps.push(from);
    }
    swaps
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        for length in 0..200_u64 {
            let mut ours: Vec<_> = (0..length).map(|index| ((index * index * 7 + length) % 23, index)).collect();
            let mut standard = ours.clone();
            super::sort_by_key(&mut ours, |item| item.0);
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);
        }
    }
}

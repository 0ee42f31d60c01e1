//! The forms of library that no sample shows.

use realmview_formats::Error;
use realmview_formats::mir::Shape;

use crate::build::libraries::{SHAPE, built, masked_lib};

#[test]
fn each_form_decodes() {
    for (name, files, picture) in built() {
        let image = files.image(0).unwrap_or_else(|error| panic!("{name}: {error}")).unwrap();
        assert_eq!(image.shape, Shape { width: 2, height: 2, x: 7, y: -44 }, "{name}");
        assert_eq!(image.rgba, picture, "{name}");
        assert_eq!(files.image(1), Ok(None), "{name}");
    }
}

#[test]
fn a_short_read_says_how_far_to_read() {
    let files = masked_lib();
    let (library, bytes) = (files.header().unwrap(), &files.images[12..]);
    let mut length = 1;
    while let Err(Error::Truncated { at, needed, .. }) = library.image(&bytes[..length]) {
        assert!((at + needed) as usize > length);
        length = (at + needed) as usize;
    }
    assert_eq!(length, bytes.len());
}

#[test]
fn outsize_counts_and_images_are_refused() {
    let with = |at: usize, bytes: &[u8]| {
        let mut files = masked_lib();
        files.images[at..][..bytes.len()].copy_from_slice(bytes);
        files.image(0).unwrap_err().to_string()
    };
    assert_eq!(with(0, &[1]), ".Lib version 1 is not supported");
    assert!(with(4, &1000_u32.to_le_bytes()).starts_with("the table of positions at byte 8 needs 4000 bytes"));
    assert_eq!(with(12, &[0xFF, 0x7F]), "the image's longer side is 32767, over the limit of 2048");
    assert_eq!(with(12, &[0, 8]), "the image's data holds fewer pixels than its size needs");
}

#[test]
fn each_form_is_cut_down() {
    for (name, files, _) in built() {
        assert_eq!(files.cut(0..1).image(0), files.image(0), "{name}");
        let emptied = files.cut(0..0);
        assert_eq!((emptied.header().unwrap().count, emptied.image(0)), (1, Ok(None)), "{name}");
        assert!(!emptied.images.windows(SHAPE.len()).any(|bytes| bytes == SHAPE), "{name}");
    }
}

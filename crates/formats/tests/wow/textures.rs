use realmview_formats::wow::blp::Blp;

use crate::build::blp;

#[test]
fn palette_alpha_comes_low_bits_first() {
    for (bits, plane, alphas) in
        [(0, vec![], [255, 255]), (1, vec![0b10], [0, 255]), (4, vec![0x21], [17, 34]), (8, vec![5, 6], [5, 6])]
    {
        let file = blp([1, bits, 0], [2, 1], &[[vec![70, 80], plane].concat()]);
        assert_eq!(Blp::parse(&file).unwrap().rgba(0), [70, 1, 2, alphas[0], 80, 1, 2, alphas[1]]);
    }
}

#[test]
fn blocks_are_cut_to_the_size_of_the_image() {
    let (red, clear) = ([0, 0xf8, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 255, 255, 255, 255]);
    // Without alpha bits, DXT1's transparent texel is black.
    for (alpha_bits, alpha) in [(1, 0), (0, 255)] {
        let file = blp([2, alpha_bits, 0], [5, 2], &[[red, clear].concat()]);
        let row = [[255, 0, 0, 255].repeat(4), vec![0, 0, 0, alpha]].concat();
        assert_eq!(Blp::parse(&file).unwrap().rgba(0), row.repeat(2));
    }
}

#[test]
fn the_mips_end_at_one_that_is_stored_short() {
    let file = blp([2, 0, 0], [16, 4], &[vec![0; 32], vec![0; 16], vec![0; 2]]);
    let texture = Blp::parse(&file).unwrap();
    assert_eq!((texture.mips(), texture.mip_size(1), texture.mip_bytes(1).len()), (2, [8, 2], 16));
}

#[test]
fn an_unreadable_texture_says_why() {
    let sound = blp([3, 8, 0], [2, 2], &[vec![0; 16], vec![0; 4]]);
    for (file, cause) in [
        (b"BLP1".to_vec(), "Warcraft III"),
        (vec![b'x'; 2000], "does not start with BLP2"),
        (sound[..sound.len() - 1].to_vec(), "a mip level at byte 1188 needs 4 bytes"),
        (blp([3, 8, 0], [65536, 65536], &[]), "over the limit of 4096"),
        (blp([3, 8, 0], [0, 4], &[]), "measures 0×4"),
        (blp([3, 8, 0], [4, 4], &[]), "holds no image"),
        (blp([2, 8, 11], [4, 4], &[vec![0; 16]]), "compression kind 11"),
    ] {
        let message = Blp::parse(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

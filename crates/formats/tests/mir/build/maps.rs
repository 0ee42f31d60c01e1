/// A map of 3×2 cells whose cell (2, 1), the last of the file, is `record`.
fn map(header_bytes: usize, header: &[(usize, &[u8])], record: &[u8]) -> Vec<u8> {
    let mut file = vec![0; header_bytes + 5 * record.len()];
    for (at, bytes) in header {
        file[*at..][..bytes.len()].copy_from_slice(bytes);
    }
    [&file, record].concat()
}

pub fn anti_hack() -> Vec<u8> {
    let header: [(usize, &[u8]); 2] = [(0, b"\x15Mir2 AntiHack Ver 1.0"), (31, &[0x37, 0x12, 0x34, 0x12, 0x36, 0x12])];
    let mut file = map(64, &header, &[0x3E, 0x92, 0x20, 0x12, 0x2A, 0x12, 0x85, 2, 0x84, 1, 3, 2]);
    file[19] = 0x31;
    file
}

pub fn heroes() -> Vec<u8> {
    let header: [(usize, &[u8]); 2] = [(0, b"\x0DLegend of mir"), (21, &[3, 0, 0, 0, 2, 0])];
    map(54, &header, &[10, 0x80, 0, 0, 20, 0, 30, 0, 0x85, 2, 0x84, 1, 3, 2, 0])
}

pub fn shanda_mir3() -> Vec<u8> {
    let header: [(usize, &[u8]); 2] = [(0, b"\x0F(C) SNDA, MIR3."), (16, &[3, 0, 2, 0])];
    map(40, &header, &[1, 0, 255, 19, 9, 0, 19, 0, 29, 0, 7, 0x16, 0x32, 0, 0, 0, 0, 0, 0, 0])
}

pub fn classic(front_file: u8) -> Vec<u8> {
    map(52, &[(0, &[3, 0, 2, 0])], &[1, 0, 1, 0, 1, 0, 0, 0, 0, 0, front_file, 0])
}

pub fn shanda_wide(files: [u8; 3]) -> Vec<u8> {
    let record = [
        &[1, 0, 1, 0, 1, 0, 0, 0, 0, 0, files[2], 0, files[0], files[1], 8, 0][..],
        &[0, 0, 0, 0, 0, 4, 3, 0x20],
        &[0; 12],
    ];
    map(52, &[(0, &[3, 0, 2, 0, 0x0F])], &record.concat())
}

pub fn crystal(record: &[u8; 26]) -> Vec<u8> {
    map(8, &[(0, &[1, 0, 0x43, 0x23, 3, 0, 2, 0])], record)
}

pub fn built() -> Vec<Vec<u8>> {
    let wemade_mir3 = map(28 + 6, &[(22, &[3, 0, 2, 0])], &[3; 14]);
    let wemade_2010 = map(54, &[(0, b"\x10Map 2010 Ver 1.0"), (21, &[3, 0, 0, 0, 2, 0])], &[3; 15]);
    let shanda = map(52, &[(0, &[3, 0, 2, 0, 0x0F])], &[3; 14]);
    let others = [wemade_mir3, wemade_2010, shanda];
    [&[anti_hack(), heroes(), shanda_mir3(), classic(0), shanda_wide([0; 3]), crystal(&[1; 26])][..], &others].concat()
}

//! Legend of Mir maps, image libraries and server files.

//! World of Warcraft terrain.

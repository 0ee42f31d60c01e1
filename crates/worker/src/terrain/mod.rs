//! Jobs for World of Warcraft terrain.

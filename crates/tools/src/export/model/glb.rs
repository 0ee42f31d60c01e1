//! The binary glTF container: lists of JSON objects that refer to each other by number, and one buffer.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::export::Made;

// OpenGL's numbers, which glTF keeps.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const CLAMP_TO_EDGE: u32 = 33071;

#[derive(Default)]
pub struct Glb {
    lists: BTreeMap<&'static str, Vec<Value>>,
    buffer: Vec<u8>,
}

impl Glb {
    /// Gives the item's number in its list.
    pub fn add(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    /// `view` holds what there is to say besides the place of the bytes.
    fn view(&mut self, bytes: impl Iterator<Item = u8>, mut view: Value) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        (view["buffer"], view["byteOffset"]) = (0.into(), start.into());
        view["byteLength"] = (self.buffer.len() - start).into();
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    pub fn vectors<const N: usize>(&mut self, vectors: &[[f32; N]]) -> usize {
        let bytes = vectors.as_flattened().iter().flat_map(|value| value.to_le_bytes());
        let view = self.view(bytes, json!({ "target": ARRAY_BUFFER }));
        let extreme = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N).map(|axis| vectors.iter().map(|vector| vector[axis]).reduce(pick)).collect()
        };
        let accessor = json!({
            "bufferView": view, "componentType": FLOAT, "type": format!("VEC{N}"), "count": vectors.len(),
            "min": extreme(f32::min), "max": extreme(f32::max),
        });
        self.add("accessors", accessor)
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        let are_short = indices.iter().all(|index| *index < u16::MAX.into());
        let (kind, size) = if are_short { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size));
        let view = self.view(bytes, json!({ "target": ELEMENT_ARRAY_BUFFER }));
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": kind, "type": "SCALAR", "count": indices.len() }),
        )
    }

    pub fn texture(&mut self, png: &[u8]) -> usize {
        let view = self.view(png.iter().copied(), json!({}));
        let image = self.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        self.lists.insert("samplers", vec![json!({ "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE })]);
        self.add("textures", json!({ "source": image, "sampler": 0 }))
    }

    pub fn finish(mut self) -> Made<Vec<u8>> {
        self.add("buffers", json!({ "byteLength": self.buffer.len() }));
        let mut document = serde_json::to_value(&self.lists)?;
        (document["asset"], document["scene"]) = (json!({ "version": "2.0", "generator": "realmview" }), 0.into());
        let mut text = serde_json::to_vec(&document)?;
        text.resize(text.len().next_multiple_of(4), b' ');

        let word = |value: usize| (value as u32).to_le_bytes();
        let head = [*b"glTF", word(2), word(28 + text.len() + self.buffer.len()), word(text.len()), *b"JSON"];
        let front = [head.as_flattened(), &text, &word(self.buffer.len()), b"BIN\0"].concat();
        self.buffer.splice(..0, front);
        Ok(self.buffer)
    }
}

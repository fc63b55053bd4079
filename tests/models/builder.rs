//! Writes glTF models.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::Pod;
use fogbank::Scene;
use serde_json::{Value, json};

use crate::folder::Folder;

pub const SQUARE: [[f32; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
pub const SQUARE_UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
pub const SQUARE_INDICES: [[u16; 1]; 6] = [[0], [1], [2], [0], [2], [3]];

pub trait Component: Pod {
    const TYPE: u32;
}

macro_rules! components {
    ($($number:ty = $code:literal),*) => { $(impl Component for $number { const TYPE: u32 = $code; })* };
}
components!(i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126);

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// Node 0 shows mesh 0, whose one primitive is still empty.
    pub fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": {} }] }],
        });
        Self { json, buffer: Vec::new() }
    }

    /// From -1 to 1, facing +Z. Accessors and views 0 to 2 are its positions, uvs and indices.
    pub fn square() -> Self {
        let mut model = Self::new();
        model.attribute("POSITION", &SQUARE);
        model.attribute("TEXCOORD_0", &SQUARE_UVS);
        model.primitive()["indices"] = model.accessor(&SQUARE_INDICES).into();
        model
    }

    /// Changes a copy.
    pub fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        change(&mut copy);
        copy
    }

    pub fn with_material(&self, material: Value) -> Self {
        self.with(|model| model.primitive()["material"] = model.push("materials", material).into())
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        let list =
            self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Component, const N: usize>(&mut self, elements: &[[T; N]]) -> usize {
        let view = self.view(bytemuck::cast_slice(elements.as_flattened()));
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": T::TYPE, "count": elements.len(), "type": kind }),
        )
    }

    /// Returns the accessor.
    pub fn attribute<T: Component, const N: usize>(&mut self, name: &str, elements: &[[T; N]]) -> &mut Value {
        let accessor = self.accessor(elements);
        self.primitive()["attributes"][name] = accessor.into();
        &mut self.json["accessors"][accessor]
    }

    pub fn texture(&mut self, png: &[u8]) -> usize {
        let view = self.view(png);
        let image = self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        self.push("textures", json!({ "source": image }))
    }

    pub fn require(&mut self, extension: &str) {
        self.push("extensionsUsed", extension.into());
        self.push("extensionsRequired", extension.into());
    }

    /// The JSON, with its first buffer at `uri`.
    pub fn text(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        let mut buffers = vec![json!({ "byteLength": self.buffer.len() })];
        buffers.extend(json["buffers"].as_array().into_iter().flatten().cloned());
        if let Some(uri) = uri {
            buffers[0]["uri"] = uri.into();
        }
        json["buffers"] = buffers.into();
        serde_json::to_string_pretty(&json).unwrap()
    }

    pub fn embedded(&self) -> String {
        self.text(Some(&data_uri("application/octet-stream", &self.buffer)))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.text(None).into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (text_size, buffer_size) = (text.len(), self.buffer.len());
        let header = [*b"glTF", word(2), word(28 + text_size + buffer_size), word(text_size), *b"JSON"];
        [header.as_flattened(), &text, &word(buffer_size), b"BIN\0", &self.buffer].concat()
    }

    #[track_caller]
    pub fn load(&self) -> Scene {
        Folder::new().load("model.glb", self.glb())
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        Folder::new().assert_refused("model.glb", self.glb(), cause);
    }
}

pub fn data_uri(mime: &str, bytes: &[u8]) -> String {
    format!("data:{mime};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// A material that shows `pbr`'s base colour as it is.
pub fn unlit(pbr: Value) -> Value {
    json!({ "pbrMetallicRoughness": pbr, "extensions": { "KHR_materials_unlit": {} } })
}

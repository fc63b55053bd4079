//! Scene files, read and written. `docs/scene-file.md` describes them.
//!
//! Reading goes from text to a plain table, which overrides change ([`overrides`]), to typed
//! tables ([`tables`]), to a scene ([`build`]), whose remaining defaults [`fit`] chooses. Every error
//! on the way names a key, for which [`blame`] finds the line.

mod address;
mod assets;
mod blame;
mod blend;
mod build;
mod built_in;
mod fit;
mod ignored;
mod mesh;
mod named_files;
mod overrides;
mod pieces;
mod places;
mod read;
mod screening;
mod shapes;
mod shelf;
mod source;
mod spelling;
mod tables;
mod texture;
mod wording;
mod write;

use std::path::Path;

#[cfg(feature = "viewer")]
pub(crate) use assets::Shelves;
pub use source::{AssetCache, Source};

use crate::{Result, Scene};

/// The newest `version` that is read, and the one that is written.
const VERSION: u32 = 1;

impl Scene {
    /// Reads a scene file (`.toml`), or a model (`.gltf`, `.glb`, `.obj`, `.stl`, `.ply`) as a scene of one object.
    ///
    /// An error names the file, the line and the key. [`Source`] also opens the built-in scenes.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Source::file(path.as_ref()).load()
    }

    /// Reads the text of a scene file whose paths are relative to `folder`. Its models may read from that folder.
    ///
    /// ```
    /// let scene = fogbank::Scene::from_toml("[[object]]\nmesh = 'cube'", ".")?;
    /// assert_eq!(scene.triangles(), 12);
    /// # Ok::<(), fogbank::Error>(())
    /// ```
    pub fn from_toml(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        read::scene(
            "the scene",
            text,
            &[],
            &mut assets::Assets::new(Path::new(""), &mut Default::default()).in_folder(folder.as_ref()),
        )
    }

    /// Writes a scene file that gives the same picture, with paths relative to the new file.
    ///
    /// A file at `path` is replaced whole or not at all. Fails if the scene does not pass
    /// [`check`](Self::check), or has what no file can hold: a texture made in code, or a sprite
    /// batch. A mesh made in code is written out, if the file stays within 32 MiB.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let text = self.to_toml(path.parent().unwrap_or(path))?;
        crate::output::write_whole(path, text.as_bytes())
    }

    /// The JSON Schema of scene files, with which editors complete and check them.
    #[cfg(feature = "schema")]
    pub fn json_schema() -> String {
        use schemars::transform::RecursiveTransform;
        // Draft 7 is the newest that TOML editors all read.
        let settings = schemars::generate::SchemaSettings::draft07();
        let generator = settings.with_transform(RecursiveTransform(tables::fit_for_toml)).into_generator();
        format!("{:#}", generator.into_root_schema_for::<tables::SceneTable>().as_value())
    }
}

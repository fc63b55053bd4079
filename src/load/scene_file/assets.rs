//! The meshes and textures that a scene file names, each loaded once.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::cache::{FileCache, KeepUnused};
use super::given::{Asset, Given};
use crate::load::FileStamps;
use crate::load::access::ReadAccess;
use crate::load::density::frames_of;
use crate::load::grid_choice::GridChoice;
use crate::load::model::Draft;
use crate::load::texture::{Cost, ImageFile, MapFiles, load_photograph};
use crate::scene::{MapOrigin, patterns, plain_spelling, suggestion};
use crate::{Backdrop, DensityMap, EnvironmentMap, Error, Mesh, Result, Texture};

pub const BUILT_IN_PREFIX: &str = "builtin:";
pub const TARGET_PREFIX: &str = "target:";

type BuiltIns<T> = &'static [(&'static str, fn() -> T)];
const MESHES: BuiltIns<Mesh> = &[
    ("cube", Mesh::cube),
    ("quad", Mesh::quad),
    ("sphere", Mesh::sphere),
    ("cylinder", Mesh::cylinder),
    ("cone", Mesh::cone),
    ("torus", Mesh::torus),
    ("teapot", Mesh::teapot),
    ("cherry-tree", Mesh::cherry_tree),
];

/// The assets that one load keeps for the next, which then reads only the files that have changed.
#[derive(Clone, Default)]
pub struct Caches {
    meshes: FileCache<Mesh>,
    /// What the models in `meshes` were allowed to read.
    access: ReadAccess,
    textures: FileCache<Texture>,
    /// An environment map is cached under the path of its first image.
    environment: FileCache<EnvironmentMap>,
    density_maps: FileCache<DensityMap>,
    photograph: FileCache<Texture>,
    /// A backdrop is cached under the path of its depth map.
    backdrop: FileCache<Backdrop>,
    /// A backdrop whose depths were handed over, with their name.
    given_backdrop: Option<(String, Backdrop)>,
    /// The last scene's inline meshes, by their content.
    pub(super) inline_meshes: HashMap<String, Mesh>,
    skips_pixels: bool,
    /// Whether to keep recent assets that this load does not use, because later loads are of other scenes.
    pub(super) keeps_unused: bool,
}

impl Caches {
    /// Caches for a load that reads only the headers of images.
    pub(super) fn without_pixels() -> Self {
        Self { skips_pixels: true, ..Self::default() }
    }

    /// Ends a load, and adds the files that it used to `files`.
    pub(super) fn finish(&mut self, succeeded: bool, files: &mut FileStamps) {
        // A load that failed may not have reached its models, so it evicts nothing.
        let (keep, last) = match (self.keeps_unused, succeeded) {
            (true, _) => (KeepUnused::Recent, KeepUnused::None),
            (false, true) => (KeepUnused::None, KeepUnused::None),
            (false, false) => (KeepUnused::All, KeepUnused::All),
        };
        self.meshes.finish(keep, files);
        self.textures.finish(keep, files);
        self.density_maps.finish(keep, files);
        self.environment.finish(keep, files);
        self.photograph.finish(last, files);
        self.backdrop.finish(last, files);
    }
}

pub struct Assets<'a> {
    folder: &'a Path,
    /// A model opened as a scene. Its path comes from the system, so it is used as it is.
    model: Option<&'a Path>,
    /// What models may read, besides their own folders.
    access: ReadAccess,
    /// For a scene from an input folder, `access` limits the scene file too. These names, which the user gave,
    /// are exempt.
    confined_except: Option<BTreeSet<String>>,
    given: Given,
    pub(super) caches: &'a mut Caches,
}

impl<'s> Assets<'s> {
    pub fn new(folder: &'s Path, caches: &'s mut Caches) -> Self {
        Self {
            folder,
            model: None,
            access: ReadAccess::default(),
            confined_except: None,
            given: Given::new(),
            caches,
        }
    }

    #[cfg(feature = "binding")]
    pub fn with_given(self, given: Given) -> Self {
        Self { given, ..self }
    }

    pub(in crate::load) fn with_access(
        self,
        access: ReadAccess,
        confined_except: Option<BTreeSet<String>>,
    ) -> Self {
        Self { access, confined_except, ..self }
    }

    /// For a scene file in `folder`. Its paths count from there, and its models may read from there.
    pub fn in_folder(self, folder: &'s Path) -> Self {
        Self { folder, access: self.access.with([folder]), ..self }
    }

    /// Stops exempting the names that `text` contains. A name in the scene file is not trusted, even if an
    /// override has it too.
    pub fn distrust_names_in(&mut self, text: &str) {
        if let Some(given) = self.confined_except.as_mut().filter(|given| !given.is_empty()) {
            *given = &*given - &super::named_files::strings_in(text);
        }
    }

    pub fn around_model(self, path: &'s Path) -> Self {
        Self { model: Some(path), ..self }
    }

    /// Loads, side by side, the files among these names. Must come before they are asked for.
    /// Fails only if all their pixels together would not fit the memory.
    pub fn load<'a>(
        &mut self,
        meshes: impl Iterator<Item = &'a str>,
        textures: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        if self.caches.access != self.access {
            (self.caches.meshes, self.caches.access) = (FileCache::default(), self.access.clone());
        }
        let meshes = meshes.filter(|name| is_path(name)).flat_map(|name| self.readable(name)).collect();
        let meshes = self.caches.meshes.open(meshes, |path, files| Draft::read(path, &self.access, files));
        let textures = textures.filter(|name| self.is_file(name) && without(TARGET_PREFIX, name).is_none());
        let textures: Vec<_> = textures.flat_map(|name| self.readable(name)).collect();
        let textures = self.caches.textures.open(textures, |path, files| {
            files.insert(path.to_owned());
            ImageFile::open(path)
        });

        // If a file has already failed, `cost` is `None` and no pixels are decoded, so the error comes at once.
        let of_meshes = meshes.drafts().map(|draft| draft.map(Draft::cost));
        let cost: Option<Cost> =
            of_meshes.chain(textures.drafts().map(|file| file.map(ImageFile::cost))).sum();
        let fits = cost.filter(|_| !self.caches.skips_pixels).map(Cost::check);
        let decodes = matches!(fits, Some(Ok(())));
        self.caches.meshes.insert(meshes, Draft::finish, decodes);
        self.caches.textures.insert(textures, ImageFile::finish, decodes);
        fits.unwrap_or(Ok(()))
    }

    pub fn mesh(&self, name: &str) -> Result<Mesh> {
        if let Some(Asset::Mesh(mesh)) = self.given.get(name) {
            return Ok(mesh.clone());
        }
        if is_path(name) {
            return self.caches.meshes.get(&self.readable(name)?).expect("`load` came first");
        }
        built_in(MESHES, name, "mesh", ", or the path of a .gltf, .glb, .obj, .stl or .ply model")
    }

    pub fn texture(&self, name: &str) -> Result<Texture> {
        if let Some(Asset::Texture(texture)) = self.given.get(name) {
            return Ok(texture.clone());
        }
        match (without(BUILT_IN_PREFIX, name), without(TARGET_PREFIX, name)) {
            (Some(name), _) => built_in(patterns::ALL, name, "built-in texture", ""),
            (_, Some(name)) => Ok(Texture::target(name)),
            _ if !self.is_file(name) => Err(Error::input("it is not an image")),
            _ => self
                .caches
                .textures
                .get(&self.readable(name)?)
                .expect("`load` came first")
                .map_err(|error| with_missing_prefix(error, patterns::ALL, name)),
        }
    }

    /// Loads a panorama from one name, or a cube map from six.
    pub fn environment_map(&mut self, names: &[String]) -> Result<EnvironmentMap> {
        if let ([_], Some(Asset::EnvironmentMap(map))) = (names, self.given.get(&names[0])) {
            return Ok(map.clone());
        }
        if let [name] = names
            && let Some(name) = without(BUILT_IN_PREFIX, name)
        {
            return built_in(EnvironmentMap::BUILT_IN, name, "built-in environment", "");
        }
        let paths: Vec<_> = names.iter().map(|name| self.readable(name)).collect::<Result<_>>()?;
        let (first, decodes, cache) = (&paths[0], !self.caches.skips_pixels, &mut self.caches.environment);
        let absolute: Vec<_> = paths.iter().flat_map(std::path::absolute).collect();
        let origin = MapOrigin::Files(absolute.clone());
        // A cube and a panorama may begin with the same file.
        cache.retain(|map| {
            map.0.origin == origin
                || !matches!(&map.0.origin, MapOrigin::Files(old) if old.first() == absolute.first())
        });
        let opened = cache.open(vec![first.clone()], |_, files| {
            paths.iter().for_each(|path| files.insert(path.clone()));
            MapFiles::open(&paths)
        });
        cache.insert(
            opened,
            |files, decodes| if decodes { files.decode() } else { Ok(EnvironmentMap::studio()) },
            decodes,
        );
        let map = cache.get(first).expect("it was just asked for");
        map.map_err(|error| with_missing_prefix(error, EnvironmentMap::BUILT_IN, &names[0]))
    }

    /// Loads one grid for each name.
    pub(in crate::load) fn density_maps(&mut self, wanted: &[(&str, GridChoice)]) -> Vec<Result<DensityMap>> {
        // One file may hold several grids, so each is cached as if it lay within that file.
        let key = |path: &Path, choice: &GridChoice| path.join(format!("{choice:?}"));
        let readable = |name: &str| {
            let path = self.readable(name)?;
            frames_of(&path).iter().try_for_each(|(_, frame)| self.check_access(name, frame))?;
            Ok(path)
        };
        let paths = Vec::from_iter(wanted.iter().map(|(name, _)| self.is_file(name).then(|| readable(name))));
        let files = paths.iter().zip(wanted).filter_map(|(path, (_, choice))| {
            let path: &PathBuf = path.as_ref()?.as_ref().ok()?;
            Some((key(path, choice), (path, choice)))
        });
        let files: HashMap<_, _> = files.collect();
        let opened = self.caches.density_maps.open(files.keys().cloned().collect(), |key, stamps| {
            let (path, choice) = files[key];
            frames_of(path)
                .into_iter()
                .map(|(_, frame)| frame)
                .chain([path.clone()])
                .for_each(|file| stamps.insert(file));
            DensityMap::load_chosen(path, choice)
        });
        self.caches.density_maps.insert(opened, |map, _| Ok(map), true);

        let map = |(path, (name, choice)): (Option<Result<PathBuf>>, &(&str, GridChoice))| match (
            path,
            self.given.get(*name),
        ) {
            (Some(path), _) => {
                (self.caches.density_maps.get(&key(&path?, choice)).expect("it was just asked for"))
                    .map_err(|error| with_missing_prefix(error, DensityMap::BUILT_IN, name))
            }
            (_, Some(Asset::DensityMap(map))) => Ok(map.clone()),
            (_, Some(_)) => Err(Error::input("it is not a grid")),
            _ => built_in(DensityMap::BUILT_IN, &name[BUILT_IN_PREFIX.len()..], "built-in density map", ""),
        };
        paths.into_iter().zip(wanted).map(map).collect()
    }

    pub fn photograph(&mut self, name: &str) -> Result<Texture> {
        if self.given.contains_key(name) {
            return self.texture(name);
        }
        let (path, cache) = (self.readable(name)?, &mut self.caches.photograph);
        cache.load(vec![path.clone()], load_photograph);
        cache.get(&path).expect("it was just asked for")
    }

    /// `names` are those of `photograph` and of its depth map.
    pub fn backdrop(&mut self, photograph: Texture, names: [&str; 2]) -> Result<Backdrop> {
        if let Some(Asset::Depths(size, depths)) = self.given.get(names[1]) {
            let is_same =
                |(name, last): &(String, Backdrop)| name == names[1] && last.photograph.image == photograph;
            let last = self.caches.given_backdrop.take().filter(is_same).map(|(_, backdrop)| backdrop);
            let backdrop =
                last.map_or_else(|| Backdrop::with_depths(photograph, *size, depths.to_vec()), Ok)?;
            return Ok(self.caches.given_backdrop.insert((names[1].to_owned(), backdrop)).1.clone());
        }
        let (image, depth, cache) =
            (self.path(names[0]), self.readable(names[1])?, &mut self.caches.backdrop);
        cache.retain(|backdrop| backdrop.photograph.image == photograph);
        cache.load(vec![depth.clone()], |depth| {
            Backdrop::with_depths_from(photograph.clone(), [&image, depth])
        });
        cache.get(&depth).expect("it was just asked for")
    }

    fn is_file(&self, name: &str) -> bool {
        without(BUILT_IN_PREFIX, name).is_none() && !self.given.contains_key(name)
    }

    pub fn failure_of(&self, model: &Path) -> Option<Error> {
        self.caches.meshes.get(model)?.err()
    }

    /// The [`path`](Self::path) of `name`, if the scene may read that file.
    fn readable(&self, name: &str) -> Result<PathBuf> {
        let path = self.path(name);
        self.check_access(name, &path)?;
        Ok(path)
    }

    /// `path` is a file that `name` stands for.
    fn check_access(&self, name: &str, path: &Path) -> Result<()> {
        let is_confined = self.confined_except.as_ref().is_some_and(|given| !given.contains(name));
        if is_confined { self.access.check(path) } else { Ok(()) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        match self.model {
            Some(model) if model.to_string_lossy() == name => model.to_owned(),
            // Collecting the components makes `./a.png` and `a.png` one path.
            _ => {
                let path = self.folder.join(name.replace('\\', "/"));
                path.strip_prefix(".").unwrap_or(&path).components().collect()
            }
        }
    }
}

pub fn is_path(mesh: &str) -> bool {
    mesh.contains(['.', '/', '\\'])
}

fn without<'a>(prefix: &str, name: &'a str) -> Option<&'a str> {
    name.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

fn with_missing_prefix<T>(error: Error, known: BuiltIns<T>, name: &str) -> Error {
    match known.iter().any(|(known, _)| *known == name) {
        true => Error::input(format!("{error}; did you mean \"{BUILT_IN_PREFIX}{name}\"?")),
        false => error,
    }
}

fn built_in<T>(known: BuiltIns<T>, name: &str, kind: &str, others: &str) -> Result<T> {
    let spelling = plain_spelling(name);
    known.iter().find(|(known, _)| *known == spelling).map(|(_, make)| make()).ok_or_else(|| {
        let names: Vec<_> = known.iter().map(|(name, _)| *name).collect();
        let hint = suggestion(&spelling, names.iter().copied());
        Error::input(format!("unknown {kind} `{name}`{hint} (the names are {}{others})", names.join(", ")))
    })
}

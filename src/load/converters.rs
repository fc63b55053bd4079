//! The programs that convert the formats which are not read, for error messages.

use std::path::Path;

struct Converter {
    /// The extensions that it takes, separated by spaces.
    extensions: &'static str,
    program: &'static str,
    /// `{in}` and `{out}` stand for the two files.
    command: &'static str,
    output_extension: &'static str,
}

const fn converter(
    extensions: &'static str,
    program: &'static str,
    command: &'static str,
    output_extension: &'static str,
) -> Converter {
    Converter { extensions, program, command, output_extension }
}

/// The command that has Blender load a file with the Python statements `$load`, and export it as glTF.
macro_rules! blender {
    ($load:literal) => {
        concat!(
            "blender -b --python-expr \"import bpy, sys; ",
            $load,
            "; bpy.ops.export_scene.gltf(filepath=sys.argv[-1])\" -- {in} {out}"
        )
    };
}

const MODELS: &[Converter] = &[
    converter(
        "3ds 3mf ac amf ase b3d cob dae dxf fbx ifc iqm irrmesh lwo lws lxo m3d md2 md3 md5mesh mdl mesh ms3d \
         nff off ogex pmx sib smd wrl x x3d xgl zae",
        "Assimp",
        "assimp export {in} {out}",
        "glb",
    ),
    converter("blend", "Blender", blender!("bpy.ops.wm.open_mainfile(filepath=sys.argv[-2])"), "glb"),
    converter(
        "usd usda usdc usdz",
        "Blender",
        blender!("bpy.ops.wm.read_homefile(use_empty=True); bpy.ops.wm.usd_import(filepath=sys.argv[-2])"),
        "glb",
    ),
    converter(
        "abc",
        "Blender",
        blender!(
            "bpy.ops.wm.read_homefile(use_empty=True); bpy.ops.wm.alembic_import(filepath=sys.argv[-2])"
        ),
        "glb",
    ),
    converter("brep iges igs step stp", "Gmsh", "gmsh {in} -2 -o {out}", "stl"),
    converter("scad", "OpenSCAD", "openscad {in} -o {out}", "stl"),
    converter("msh vtk vtu", "meshio", "meshio convert {in} {out}", "ply"),
    converter("e57 las laz pcd pts", "PDAL", "pdal translate {in} {out}", "ply"),
    converter("drc", "Draco", "draco_decoder -i {in} -o {out}", "ply"),
];

/// For a model whose extension is not in the table.
const ANY_MODEL: &Converter = &MODELS[0];

const IMAGES: &[Converter] = &[
    // Without `-delete`, each frame, page or layer would become a file of its own.
    converter("apng gif ico psb psd tif tiff xcf", "ImageMagick", "magick {in} -delete 1--1 {out}", "png"),
    converter("exr hdr pfm", "ImageMagick", "magick {in} -set colorspace RGB -colorspace sRGB {out}", "png"),
    converter("ktx", "KTX-Software", "ktx2ktx2 -o {out} {in}", "ktx2"),
    converter("basis", "Basis Universal", "basisu -unpack {in}", "png"),
];

const ANY_IMAGE: &Converter = &converter("", "ImageMagick", "magick {in} {out}", "png");

const DEPTH_MAPS: &[Converter] =
    &[converter("hdr pfm tif tiff", "OpenImageIO", "oiiotool {in} -d float -o {out}", "exr")];

/// How to convert a model in a format that is not read.
pub(super) fn for_model(path: &Path) -> String {
    match find(MODELS, path) {
        Some(converter) => converter.advice(path),
        None => format!("if it is a model in another format, {}", ANY_MODEL.advice(path)),
    }
}

/// How to convert an image in a format that is not read. One that is embedded in a model has no `path`.
pub(super) fn for_image(path: Option<&Path>) -> String {
    match path {
        Some(path) => find(IMAGES, path).unwrap_or(ANY_IMAGE).advice(path),
        None => format!(
            "export the model with PNG textures, or extract the image and {}",
            ANY_IMAGE.advice("image".as_ref())
        ),
    }
}

/// How to convert a depth map, if its extension is that of a format which can hold one.
pub(super) fn for_depth_map(path: &Path) -> Option<String> {
    find(DEPTH_MAPS, path).map(|converter| converter.advice(path))
}

fn find(table: &'static [Converter], path: &Path) -> Option<&'static Converter> {
    let extension = path.extension()?;
    table
        .iter()
        .find(|it| it.extensions.split_whitespace().any(|known| extension.eq_ignore_ascii_case(known)))
}

impl Converter {
    fn advice(&self, input: &Path) -> String {
        let mut output = input.with_extension(self.output_extension);
        // The file may bear the extension of a format that it is not in.
        if output.as_os_str().eq_ignore_ascii_case(input) {
            output.set_extension(format!("converted.{}", self.output_extension));
        }
        let word = |word: &str| match word {
            "{in}" => quoted_for_shell(input),
            "{out}" => quoted_for_shell(&output),
            _ => word.to_owned(),
        };
        let command: Vec<_> = self.command.split(' ').map(word).collect();
        format!("convert it with {}: `{}`", self.program, command.join(" "))
    }
}

/// The command is meant to be pasted, and a model may give its textures any names.
fn quoted_for_shell(path: &Path) -> String {
    let name = path.to_string_lossy();
    let name = if name.starts_with('-') { format!("./{name}") } else { name.into_owned() };
    if name.chars().all(|it| it.is_alphanumeric() || "._-+/:".contains(it) || std::path::is_separator(it)) {
        name
    } else if cfg!(windows) {
        format!("\"{name}\"")
    } else {
        format!("'{}'", name.replace('\'', r"'\''"))
    }
}

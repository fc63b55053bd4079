//! A file whose header is past a limit is refused unread.

use crate::sandbox::{Run, Sandbox};

fn npy(shape: &str) -> Vec<u8> {
    let header =
        format!("{:117}\n", format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}"));
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes()].concat()
}

fn stl(count: u32) -> Vec<u8> {
    [&[0; 80][..], &count.to_le_bytes()].concat()
}

fn ply(vertices: u32, faces: u32) -> Vec<u8> {
    let vertex = "property double x\nproperty double y\nproperty double z";
    let face = "property list uchar int vertex_indices";
    format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {vertices}\n{vertex}\nelement face {faces}\n{face}\nend_header\n"
    )
    .into()
}

#[test]
fn a_file_of_gigabytes_is_refused_within_a_fraction_of_that_memory() {
    let sandbox = Sandbox::without_driver();
    sandbox.write_texture("photo.png");
    for (name, start, cause) in [
        ("a.stl", stl(50_000_001), "has 50000001 triangles; the limit is 50000000"),
        ("a.stl", stl(u32::MAX), "that it promises; the limit is 50000000"),
        ("a.stl", stl(0), "has 60000000 triangles; the limit is 50000000"),
        ("a.ply", ply(150_000_001, 1), "has 150000001 vertices; the limit is"),
        ("a.ply", ply(3, 50_000_001), "has 50000001 faces; the limit is"),
        ("a.ply", ply(140_000_000, 1), "its header promises at least"),
        ("a.ply", b"ply\n".into(), "its header is longer than the limit"),
        ("a.ply", b"not it".into(), "not a PLY file"),
        ("grid.npy", npy("(900, 900, 900)"), "the limit is"),
        ("grid.npy", b"\x93NUMPY\x02\x00\0\0\0\xb0".into(), "its header is longer than the limit"),
        ("grid.vdb", b"not it".into(), "not a whole OpenVDB file"),
        ("depth.npy", npy("(25000, 25000)"), "is 25000x25000, but the image is"),
        ("depth.png", b"not it".into(), "not a whole PNG file"),
        ("depth.exr", b"not it".into(), "not a whole OpenEXR file"),
    ] {
        // The file is sparse, so it takes no room on the disk.
        let file = std::fs::File::options().write(true).open(sandbox.write(name, start)).unwrap();
        file.set_len(84 + 50 * 60_000_000).unwrap();
        let scene = match name.split('.').next() {
            Some("grid") => format!("[[fog_volume]]\ndensity_map = '{name}'"),
            Some("depth") => format!("backdrop = {{ image = 'photo.png', depth = '{name}' }}"),
            _ => format!("[[object]]\nmesh = '{name}'"),
        };
        sandbox.write("a.toml", scene);
        let script = "ulimit -d 500000; exec \"$0\" info a.toml";
        let mut command = sandbox.program("/bin/sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_fogbank")]).env("RAYON_NUM_THREADS", "2");
        Run::new(name, command.output().unwrap()).ends_with(2, &[name, cause]);
    }
}

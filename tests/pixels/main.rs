//! Pixel tests: what the library draws on each driver, under validation, against a CPU reference
//! and against known answers. Each runs on the paths of a GPU, and with `FOGBANK_TEST_MATRIX=full`
//! also with the driver's quirks.
//!
//! A failed comparison leaves its pictures in `target/tmp/pixels/`;
//! with `FOGBANK_TEST_PICTURES=1`, so does every comparison with the reference.

#[path = "../common/mod.rs"]
mod common;
mod harness;
#[path = "../common/neighbours.rs"]
mod neighbours;
mod reference;

mod atmosphere;
mod backdrops;
mod billboards;
mod blank;
mod blending;
mod cameras;
mod color_maps;
mod colored_fog;
mod crowds;
mod culling;
mod cut_outs;
mod direct3d;
mod direct3d_pipeline;
mod edges;
mod environment;
mod explain;
mod fire;
mod fog;
mod fog_light;
mod geometry;
mod labels;
mod lamp_shadows;
mod layers;
mod leaks;
mod light_extremes;
mod material_layers;
mod multiple_scattering;
mod occlusion;
mod odd_scenes;
mod output;
mod path_traced;
mod paths;
mod pitfalls;
mod poses;
mod quality;
mod random_scenes;
mod refraction;
mod scale;
mod shading;
mod shadow_invariants;
mod shadows;
mod shaped_fog;
mod sharp_fog;
mod small_sprites;
mod soft_and_biased;
mod splats;
mod sprites;
mod targets;
mod textures;
mod ties;
mod tinted_shadows;
mod traced;
mod tracks;
mod transparency;

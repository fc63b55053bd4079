//! The answers here are typical of each vendor, not read from their hardware.

use vk::{Format, PhysicalDeviceType as Kind, QueueFlags as Queue, SampleCountFlags as Samples};

use super::*;
use crate::gpu::capabilities::QueueFamily;
use crate::gpu::quirks::Quirks;

const UNIVERSAL: Queue = Queue::from_raw(0b111);

fn typical(name: &str, kind: Kind, queues: &[Queue], samples: u32, depths: &[Format]) -> Capabilities {
    Capabilities {
        is_for_drafts: false,
        max_point_size: 64.0,
        name: name.to_owned(),
        driver: String::new(),
        kind,
        api_version: vk::API_VERSION_1_3,
        queue_families: queues
            .iter()
            .map(|&flags| QueueFamily { flags, timestamp_bits: 64, presents: true })
            .collect(),
        swapchain: true,
        portability_subset: false,
        quirks: Quirks::of(&vk::PhysicalDeviceProperties::default().device_type(kind), Default::default()),
        pipeline_cache_id: String::new(),
        memory_types: Vec::new(),
        device_heap: 8 << 30,
        sub_pixel_bits: 8,
        dual_source_blending: true,
        fragment_stores: true,
        sample_rate_shading: true,
        blends_32_bit_floats: true,
        anisotropy: Some(16.0),
        sample_counts: Samples::from_raw(samples),
        max_image_side: 16384,
        max_grid_side: 2048,
        max_samplers: 64,
        max_storage_range: u32::MAX.into(),
        uniform_alignment: 64,
        nanoseconds_per_tick: 1.0,
        depth_formats: depths.iter().map(|&format| (format, true)).collect(),
    }
}

const ALL_DEPTHS: &[Format] = &[Format::D32_SFLOAT, Format::X8_D24_UNORM_PACK32, Format::D16_UNORM];
const NO_D24: &[Format] = &[Format::D32_SFLOAT, Format::D16_UNORM];

fn nvidia() -> Capabilities {
    typical(
        "NVIDIA GeForce RTX 4090",
        Kind::DISCRETE_GPU,
        &[UNIVERSAL, Queue::TRANSFER, Queue::COMPUTE],
        0b1111,
        ALL_DEPTHS,
    )
}

fn amd() -> Capabilities {
    typical(
        "AMD Radeon RX 7800 XT (RADV NAVI32)",
        Kind::DISCRETE_GPU,
        &[UNIVERSAL, Queue::COMPUTE],
        0b1111,
        NO_D24,
    )
}

fn intel() -> Capabilities {
    typical("Intel(R) Iris(R) Xe Graphics", Kind::INTEGRATED_GPU, &[UNIVERSAL], 0b11111, ALL_DEPTHS)
}

fn moltenvk() -> Capabilities {
    Capabilities {
        portability_subset: true,
        ..typical("Apple M2", Kind::INTEGRATED_GPU, &[UNIVERSAL; 4], 0b111, NO_D24)
    }
}

fn lavapipe() -> Capabilities {
    typical("llvmpipe (LLVM 15.0.6, 256 bits)", Kind::CPU, &[UNIVERSAL], 0b101, ALL_DEPTHS)
}

fn swiftshader() -> Capabilities {
    typical("SwiftShader Device (Subzero)", Kind::CPU, &[UNIVERSAL], 0b101, NO_D24)
}

#[test]
fn discrete_comes_before_integrated_before_cpu() {
    assert_eq!(device(&[lavapipe(), intel(), nvidia()], None, false).unwrap(), 2);
    assert_eq!(device(&[lavapipe(), intel()], None, false).unwrap(), 1);
    assert_eq!(device(&[amd(), nvidia()], None, true).unwrap(), 0);
    assert_eq!(device(&[swiftshader(), lavapipe()], None, false).unwrap(), 1);
}

#[test]
fn a_device_is_named_by_number_or_by_part_of_its_name() {
    let devices = [lavapipe(), intel(), nvidia()];
    for (wanted, index) in [("1", 1), ("geforce", 2), ("4090", 2), ("lavapipe", 0), ("IRIS", 1)] {
        assert_eq!(device(&devices, Some(wanted), false).unwrap(), index, "{wanted}");
    }
    for (wanted, by) in [("radeon", "name"), ("4", "number")] {
        let error = device(&devices, Some(wanted), false).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        let message = error.to_string();
        assert!(
            message.starts_with(&format!("--device {wanted}: no Vulkan device has this {by};")),
            "{error}"
        );
        assert!(message.ends_with("\n  2  NVIDIA GeForce RTX 4090"), "{error}");
    }
}

#[test]
fn an_unfit_device_is_passed_over_or_explained() {
    let old = Capabilities { api_version: vk::API_VERSION_1_2, ..nvidia() };
    assert_eq!(device(&[old.clone(), lavapipe()], None, false).unwrap(), 1);
    let refusal = |devices: &[_], wanted| device(devices, wanted, false).unwrap_err().to_string();
    let chosen = refusal(&[old.clone(), lavapipe()], Some("nvidia"));
    assert!(chosen.contains("lacks Vulkan 1.3; choose") && chosen.contains(":\n  1  llvmpipe"), "{chosen}");
    assert!(refusal(&[old], None).contains("lacks Vulkan 1.3; update the driver, or install lavapipe"));

    // A laptop's discrete GPU with no path to the display.
    let mut unwired = nvidia();
    unwired.queue_families.iter_mut().for_each(|family| family.presents = false);
    assert_eq!(device(&[unwired, intel()], None, true).unwrap(), 1);
    let headless = Capabilities { swapchain: false, ..nvidia() };
    assert_eq!(device(&[headless.clone(), intel()], None, true).unwrap(), 1);
    assert_eq!(device(&[headless, intel()], None, false).unwrap(), 0);
}

#[test]
fn the_queue_draws_computes_and_presents() {
    for vendor in [nvidia(), amd(), intel(), moltenvk()] {
        assert_eq!(queue_family(&vendor), Some(0), "{}", vendor.name);
    }
    let mut odd =
        typical("odd", Kind::OTHER, &[Queue::TRANSFER, Queue::GRAPHICS, UNIVERSAL, UNIVERSAL], 1, NO_D24);
    odd.queue_families[2].presents = false;
    assert_eq!(queue_family(&odd), Some(3));
}

#[test]
fn formats_and_samples_are_ones_that_the_device_has() {
    for (vendor, for_8, for_2) in
        [(nvidia(), 8, 2), (amd(), 8, 2), (intel(), 8, 2), (moltenvk(), 4, 2), (lavapipe(), 4, 1)]
    {
        assert_eq!(
            [depth_format(&vendor), sampled_depth_format(&vendor)],
            [Format::D32_SFLOAT; 2],
            "{}",
            vendor.name
        );
        assert_eq!([8, 2, 1].map(|wanted| samples(&vendor, wanted)), [for_8, for_2, 1], "{}", vendor.name);
    }
    let [mut least_nvidia, mut least_amd] = [nvidia(), amd()];
    least_nvidia.lower_to_minimums();
    least_amd.lower_to_minimums();
    assert_eq!(depth_format(&least_nvidia), Format::X8_D24_UNORM_PACK32);
    assert_eq!(depth_format(&least_amd), Format::D32_SFLOAT);
    assert_eq!(sampled_depth_format(&least_amd), Format::D16_UNORM);
    assert_eq!(samples(&least_amd, 8), 4);
}

#[test]
fn only_gpus_filter_anisotropically() {
    assert_eq!([anisotropy(&amd()), anisotropy(&lavapipe())], [Some(16.0), None]);
}

#[test]
fn a_gpu_has_no_quirks() {
    for vendor in [nvidia(), amd(), intel(), moltenvk()] {
        assert_eq!(vendor.quirks, Quirks::default(), "{}", vendor.name);
    }
    assert_ne!(lavapipe().quirks, Quirks::default());
}

#[test]
fn staging_stays_out_of_the_devices_mappable_heap() {
    type Flags = vk::MemoryPropertyFlags;
    let (local, mapped) = (Flags::DEVICE_LOCAL, Flags::HOST_VISIBLE | Flags::HOST_COHERENT);
    let memory_types = vec![local, local | mapped, mapped, mapped | Flags::HOST_CACHED];
    let discrete = Capabilities { memory_types, ..amd() };
    assert_eq!([0b1111, 0b0111].map(|allowed| staging_memory_types(&discrete, allowed)), [0b1100, 0b0100]);
    let unified = Capabilities { memory_types: vec![local, local | mapped], ..intel() };
    assert_eq!(staging_memory_types(&unified, 0b11), 0b11);
}

#[test]
fn fragments_leave_most_of_a_small_heap_free() {
    assert_eq!(fragment_memory(&nvidia(), 512 << 20), 512 << 20);
    assert_eq!(fragment_memory(&Capabilities { device_heap: 512 << 20, ..amd() }, 512 << 20), 128 << 20);
}

#[test]
fn moltenvk_gets_portability_enumeration_and_the_subset() {
    let (extensions, flags) = instance_extensions(|_| true, false);
    assert!(extensions.contains(&khr::portability_enumeration::NAME));
    assert_eq!(flags, vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
    assert_eq!(instance_extensions(|_| false, true), (Vec::new(), vk::InstanceCreateFlags::empty()));
    assert_eq!(device_extensions(&moltenvk(), true), [khr::swapchain::NAME, khr::portability_subset::NAME]);
    assert!(device_extensions(&nvidia(), false).is_empty());
}

#[test]
fn srgb_is_encoded_exactly_once() {
    let plain = |format| vk::SurfaceFormatKHR { format, color_space: vk::ColorSpaceKHR::SRGB_NONLINEAR };
    let wide =
        |format| vk::SurfaceFormatKHR { format, color_space: vk::ColorSpaceKHR::DISPLAY_P3_NONLINEAR_EXT };
    let table = [
        (
            "NVIDIA",
            vec![plain(Format::B8G8R8A8_UNORM), plain(Format::B8G8R8A8_SRGB)],
            Format::B8G8R8A8_UNORM,
            false,
        ),
        (
            "AMD and Intel",
            vec![plain(Format::B8G8R8A8_SRGB), plain(Format::B8G8R8A8_UNORM)],
            Format::B8G8R8A8_UNORM,
            false,
        ),
        (
            "Wayland",
            vec![plain(Format::A2R10G10B10_UNORM_PACK32), plain(Format::R8G8B8A8_UNORM)],
            Format::R8G8B8A8_UNORM,
            false,
        ),
        (
            "MoltenVK",
            vec![wide(Format::B8G8R8A8_UNORM), plain(Format::B8G8R8A8_SRGB)],
            Format::B8G8R8A8_SRGB,
            true,
        ),
    ];
    for (vendor, offered, format, encodes) in table {
        assert_eq!(surface_format(&offered), Some(plain(format)), "{vendor}");
        assert_eq!(encodes_srgb(format), encodes, "{vendor}");
    }
    assert_eq!(surface_format(&[]), None);
}

fn surface(current: [u32; 2], most: [u32; 2]) -> vk::SurfaceCapabilitiesKHR {
    let extent = |[width, height]: [u32; 2]| vk::Extent2D { width, height };
    vk::SurfaceCapabilitiesKHR {
        current_extent: extent(current),
        min_image_extent: extent([1, 1]),
        max_image_extent: extent(most),
        ..Default::default()
    }
}

#[test]
fn the_extent_is_the_surfaces_or_else_the_windows() {
    let wayland = surface([u32::MAX; 2], [4096; 2]);
    let table = [
        ("X11 in mid-resize", surface([800, 600], [800, 600]), [810, 605], Some([800, 600])),
        ("Windows, minimised", surface([0, 0], [0, 0]), [800, 600], None),
        ("Wayland", wayland, [800, 600], Some([800, 600])),
        ("Wayland, too wide", wayland, [9000, 600], Some([4096, 600])),
        ("Wayland, no height", wayland, [800, 0], None),
    ];
    for (case, surface, window, expected) in table {
        assert_eq!(extent(&surface, window).map(|extent| [extent.width, extent.height]), expected, "{case}");
    }
}

#[test]
fn the_swapchain_asks_only_for_what_is_offered() {
    type Alpha = vk::CompositeAlphaFlagsKHR;
    type Turn = vk::SurfaceTransformFlagsKHR;
    for (least, most, count) in [(2, 8, 3), (3, 0, 4), (2, 3, 3), (2, 2, 2), (4, 0, 5)] {
        let surface = vk::SurfaceCapabilitiesKHR::default().min_image_count(least).max_image_count(most);
        assert_eq!(image_count(&surface), count);
    }
    for (offered, chosen) in [
        (Alpha::OPAQUE | Alpha::INHERIT, Alpha::OPAQUE),
        (Alpha::PRE_MULTIPLIED | Alpha::INHERIT, Alpha::PRE_MULTIPLIED),
    ] {
        assert_eq!(
            composite_alpha(&vk::SurfaceCapabilitiesKHR::default().supported_composite_alpha(offered)),
            chosen
        );
    }
    let turned = vk::SurfaceCapabilitiesKHR::default().current_transform(Turn::ROTATE_90);
    assert_eq!(transform(&turned.supported_transforms(Turn::IDENTITY | Turn::ROTATE_90)), Turn::IDENTITY);
    assert_eq!(transform(&turned.supported_transforms(Turn::ROTATE_90)), Turn::ROTATE_90);
    assert_eq!(PRESENT_MODE, vk::PresentModeKHR::FIFO, "the only mode that every surface offers");
}

#[test]
fn on_macos_the_loader_is_looked_for_in_the_sdk_and_in_homebrew() {
    let paths = super::loader_paths("macos", Some("/Users/a/VulkanSDK/macOS".into()));
    let prefixes = ["/Users/a/VulkanSDK/macOS", "/usr/local", "/opt/homebrew", "/opt/local"];
    assert_eq!(paths, prefixes.map(|prefix| std::path::Path::new(prefix).join("lib/libvulkan.1.dylib")));
    assert!(super::loader_paths("linux", Some("/sdk".into())).is_empty());
}

#[test]
fn moltenvk_has_two_quirks_and_a_native_driver_has_none() {
    let of = |driver| Quirks::of(&vk::PhysicalDeviceProperties::default(), driver);
    assert_eq!(of(vk::DriverId::MOLTENVK), Quirks { compiles_whole_cache: true, ..Quirks::default() });
    assert_eq!(of(vk::DriverId::INTEL_OPEN_SOURCE_MESA), Quirks::default());
}

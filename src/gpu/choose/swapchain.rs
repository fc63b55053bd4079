//! The choices that depend on a window's surface.

use ash::vk;

/// The host prepares one frame while the device draws the other.
pub const FRAMES_IN_FLIGHT: usize = 2;

/// The picture is already sRGB bytes, so a format that stores them unchanged is best.
pub fn surface_format(offered: &[vk::SurfaceFormatKHR]) -> Option<vk::SurfaceFormatKHR> {
    type Format = vk::Format;
    let order =
        [Format::B8G8R8A8_UNORM, Format::R8G8B8A8_UNORM, Format::B8G8R8A8_SRGB, Format::R8G8B8A8_SRGB];
    let rank = |offer: &vk::SurfaceFormatKHR| {
        let place = order.iter().position(|&format| format == offer.format);
        (offer.color_space != vk::ColorSpaceKHR::SRGB_NONLINEAR, place.unwrap_or(order.len()))
    };
    offered.iter().copied().min_by_key(rank)
}

/// Whether writing to `format` encodes to sRGB.
pub fn encodes_srgb(format: vk::Format) -> bool {
    matches!(format, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB | vk::Format::A8B8G8R8_SRGB_PACK32)
}

/// FIFO is the one mode that is always there, and it draws no frame that is not shown.
pub const PRESENT_MODE: vk::PresentModeKHR = vk::PresentModeKHR::FIFO;

/// `None` while the window has no area.
pub fn extent(surface: &vk::SurfaceCapabilitiesKHR, [width, height]: [u32; 2]) -> Option<vk::Extent2D> {
    let (min, max) = (surface.min_image_extent, surface.max_image_extent);
    // Under Wayland the swapchain decides the window's size.
    let extent = if surface.current_extent.width == u32::MAX {
        vk::Extent2D {
            width: width.max(min.width).min(max.width),
            height: height.max(min.height).min(max.height),
        }
    } else {
        surface.current_extent
    };
    (![width, height, extent.width, extent.height].contains(&0)).then_some(extent)
}

/// One more than the minimum, so that acquiring need not wait for the display. A maximum of 0 means no limit.
pub fn image_count(surface: &vk::SurfaceCapabilitiesKHR) -> u32 {
    let count = surface.min_image_count + 1;
    if surface.max_image_count == 0 { count } else { count.min(surface.max_image_count) }
}

/// The lowest supported bit, which is `OPAQUE` if that is offered. The picture's alpha is 1 in any case.
pub fn composite_alpha(surface: &vk::SurfaceCapabilitiesKHR) -> vk::CompositeAlphaFlagsKHR {
    let offered = surface.supported_composite_alpha.as_raw();
    vk::CompositeAlphaFlagsKHR::from_raw(offered & offered.wrapping_neg())
}

/// Asks the compositor to rotate the picture for a rotated display, if it can.
pub fn transform(surface: &vk::SurfaceCapabilitiesKHR) -> vk::SurfaceTransformFlagsKHR {
    let identity = vk::SurfaceTransformFlagsKHR::IDENTITY;
    if surface.supported_transforms.contains(identity) { identity } else { surface.current_transform }
}

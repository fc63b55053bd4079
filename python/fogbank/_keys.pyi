# Made by python/tools/make_stubs.py. Do not edit.

from collections.abc import Mapping, MutableSequence, Sequence
from os import PathLike
from typing import Any, Generic, TypeAlias, TypeVar

from numpy.typing import ArrayLike, NDArray

from ._tables import Table

_Got = TypeVar("_Got")
_Set = TypeVar("_Set")
_Keys: TypeAlias = Mapping[str, Any] | Table

class _Key(Generic[_Got, _Set]):
    def __get__(self, table: object, owner: object = None) -> _Got: ...
    def __set__(self, table: object, value: _Set | None) -> None: ...
    def __delete__(self, table: object) -> None: ...

class BackdropKeys(Table):
    """A photograph or an earlier render, as an opaque unlit surface that fills the picture."""

    depth: _Key[Any, str | PathLike[str] | ArrayLike]
    """The path of its depths along the view axis: .npy, .exr or 16-bit .png. One that is not above 0, or not
    finite, is at `camera.far`.
    """
    depth_scale: _Key[float, float]
    """Multiplies the depths: 0.001 for millimetres in a scene of metres. Default 1."""
    fill: _Key[bool, bool]
    """Holes in the depth map take the depth of their farther neighbour. Default false."""
    image: _Key[Any, str | PathLike[str] | ArrayLike]
    """An image's path."""
    lit: _Key[bool, bool]
    """The lights add to the photograph, and it casts their shadows. Default false."""
    tone_mapped: _Key[bool, bool]
    """If false, the photograph's own pixels pass the exposure and the tone map unchanged. Default true."""

class CameraKeys(Table):
    """Where a scene is seen from."""

    aperture: _Key[float, float]
    """The lens's diameter in scene units, which gives depth of field. Default 0."""
    azimuth: _Key[float, float]
    """Frames the scene from this side, in place of `position` and `target`: degrees about `up`, with 0 from +Z and
    90 from +X. Default: none; or 35 with an `elevation`.
    """
    elevation: _Key[float, float]
    """Frames the scene from this many degrees above the horizon, from -90 to 90. Default: none; or 27 with an
    `azimuth`.
    """
    far: _Key[float, float]
    """The depth beyond which nothing is drawn; above `near`. Default 1000."""
    focus: _Key[float, float]
    """The depth that is sharp under an `aperture`, above 0. Default: the target's."""
    fov: _Key[float, float]
    """The vertical field of view in degrees, between 0 and 180. Default 45."""
    intrinsics: _Key[NDArray[Any], ArrayLike]
    """`[fx, fy, cx, cy]` in pixels, with the first pixel's centre at (0, 0), as in OpenCV; replaces `fov`. The
    pixels are the backdrop's, if there is one, and else the picture's. Default: none.
    """
    model: _Key[bool | int | str, bool | int | str]
    """A glTF model's camera, by name or number, in place of `position`, `target` and `up`. A scene file takes its
    lens too. Default: none.
    """
    near: _Key[float, float]
    """The depth before which nothing is drawn; above 0 in perspective. Default 0.1."""
    orbit: _Key[NDArray[Any], ArrayLike]
    """Degrees a second around `target`, about the X, then Y, then Z axis. Default `[0, 0, 0]`."""
    orthographic: _Key[float, float]
    """The height of an orthographic view, above 0; replaces `fov`. Default: perspective."""
    position: _Key[NDArray[Any], ArrayLike]
    """Where the eye is. Default `[0, 0, 5]`."""
    shutter: _Key[float, float]
    """The seconds for which the shutter is open, which gives motion blur. They are centred on the picture's time.
    Default 0.
    """
    target: _Key[NDArray[Any], ArrayLike]
    """The point in the middle of the picture; not the eye itself. Default `[0, 0, 0]`."""
    up: _Key[NDArray[Any], ArrayLike]
    """The direction that points up in the picture. Default `[0, 1, 0]`."""
    world_from_camera: _Key[NDArray[Any], ArrayLike]
    """The camera's pose as a 4x4 matrix by rows, in place of `position`, `target` and `up`. Its axes are OpenCV's:
    X points right, Y down and Z forward. Default: none.
    """

class EmitterKeys(Table):
    """A stream or bursts of square sprites that face the view. Without a `start`, a stream has been running for
    ever.
    """

    acceleration: _Key[NDArray[Any], ArrayLike]
    """Gravity, lift or wind. Default `[0, 0, 0]`."""
    burst: _Key[bool, bool]
    """Whether all the particles are born at once, at `start`. Default false."""
    color: _Key[Any, ArrayLike]
    """Multiplies the material's colour. Several values are spread as for `size`. Default opaque white."""
    count: _Key[int, int]
    """How many particles are born in each `lifetime`, at even steps, or in each burst. Default 100."""
    drag: _Key[float, float]
    """Air resistance, which alone slows a particle by a factor of e in `1 / drag` seconds. Default 0."""
    end: _Key[float, float]
    """The time from which no more are born. Default: none."""
    extent: _Key[NDArray[Any], ArrayLike]
    """The size of the shape along each axis. Default `[0, 0, 0]`."""
    interval: _Key[float, float]
    """Above 0, the seconds from one burst to the next. Default 0."""
    lifetime: _Key[float, float]
    """How long each particle lives, in seconds; above 0. Default 1."""
    lifetime_spread: _Key[float, float]
    """Each particle's lifetime is shorter by a random share of up to this, 0 to 1. Default 0."""
    material: _Key[MaterialKeys, _Keys | str]
    """The name of a material, or a table; its blend defaults to alpha. Default: unlit, with "builtin:glow"."""
    other_color: _Key[Any, ArrayLike]
    """Each particle has a random mix of `color` and this. Several values are spread as for `size`. Default: none."""
    outward: _Key[float, float]
    """Adds this speed away from the shape's centre, or from a ring's axis. Default 0."""
    position: _Key[NDArray[Any], ArrayLike]
    """The centre of the shape in which the particles are born. Default `[0, 0, 0]`."""
    seed: _Key[int, int]
    """Another seed gives other random numbers. Default 0."""
    shape: _Key[str, str]
    """Particles are born in a box, on a sphere, or on a ring about the Y axis. Default box."""
    size: _Key[Any, ArrayLike]
    """The side of a particle's square. Several values are spread evenly over its life and interpolated. There must
    be at least one. Default 1.
    """
    size_spread: _Key[float, float]
    """Each particle is smaller by a random share of up to this, 0 to 1. Default 0."""
    spin: _Key[float, float]
    """The fastest that a particle turns, in degrees a second. Each starts upright and turns either way, at a rate
    of its own. Default 0.
    """
    spread: _Key[float, float]
    """Adds a velocity drawn evenly from a ball of this radius. Default 0."""
    start: _Key[float, float]
    """The time of the first birth. Default: none, or 0 for a burst."""
    trail: _Key[bool, bool]
    """Under a track of `position`, particles stay where they were born, and do not move along. Default false."""
    velocity: _Key[NDArray[Any], ArrayLike]
    """How fast, and which way, a particle moves at birth. Default `[0, 0, 0]`."""
    velocity_spread: _Key[NDArray[Any], ArrayLike]
    """Adds a random velocity of up to plus or minus this along each axis. Default `[0, 0, 0]`."""

class EnvironmentKeys(Table):
    """Image-based lighting."""

    background_intensity: _Key[float, float]
    """Scales its picture as a background, but not its light. Default 1."""
    intensity: _Key[float, float]
    """Scales its light, but not its picture as a background. At 0 it is a skybox that lights nothing. Default 1."""
    map: _Key[Any, str | PathLike[str] | ArrayLike]
    """"builtin:studio" (the default), "builtin:sky", a latitude-longitude image (.hdr, .exr or any texture), a DDS
    cube, or six images: +X, -X, +Y, -Y, +Z, -Z.
    """
    occlusion: _Key[bool, bool]
    """Whether the scene blocks its light. Rays are traced for this, so it is for saved pictures and still views.
    Default false.
    """
    rotation: _Key[float, float]
    """Turns the map by this many degrees about the up axis. Default 0."""
    spin: _Key[float, float]
    """Degrees a second by which `rotation` grows. Default 0."""
    visible: _Key[bool, bool]
    """Whether it is drawn as the background. Default false."""

class EquationKeys(Table):
    """Fixed-function blending: op(src · source, dst · destination). Direct3D, OpenGL and Vulkan names work too."""

    alpha_dst: _Key[str, str]
    """Default: `dst`."""
    alpha_op: _Key[str, str]
    """Default: `op`."""
    alpha_src: _Key[str, str]
    """Default: `src`."""
    constant: _Key[Any, ArrayLike]
    """What the constant factors read. Default opaque white."""
    dst: _Key[str, str]
    """The factor of the colour behind. Default zero."""
    op: _Key[str, str]
    """Default add."""
    src: _Key[str, str]
    """The factor of the surface's colour. Default one."""

class FogKeys(Table):
    """Fog that fills the world."""

    albedo: _Key[NDArray[Any], ArrayLike]
    """Exp and height fog: the fraction of the stopped light that is scattered. Default: 4 times `scatter`."""
    anisotropy: _Key[float, float]
    """Above 0, lit fog glows toward a light; below 0, away from it. It is Henyey-Greenstein's g, between -1 and 1.
    Default 0.
    """
    color: _Key[Any, ArrayLike]
    """The colour that far things take. Default 0.5 grey."""
    density: _Key[float, float]
    """Exp, exp2 and height fog: thickness per unit of length, 0 or more. Default 0.1."""
    distance: _Key[str, str]
    """Range measures distance from the eye, and depth measures it along the view axis. Default range."""
    end: _Key[float, float]
    """Linear fog: the distance where it is full. Default 100."""
    extinction: _Key[NDArray[Any], ArrayLike]
    """Exp, exp2 and height fog: multiplies the density in each channel. Default `[1, 1, 1]`."""
    falloff: _Key[float, float]
    """Height fog: the density falls by a factor of e for each `1 / falloff` of height. Default 1."""
    height: _Key[float, float]
    """Height fog: the level at which the density is `density`. Default 0."""
    mode: _Key[str, str]
    """How the fog thickens with distance. Default linear."""
    multiple_scattering: _Key[bool, bool]
    """Light scatters any number of times, and lights the surfaces in the fog. It implies `self_shadow`. Default
    false.
    """
    noise: _Key[NoiseKeys, _Keys]
    """Exp and height fog: breaks it into wisps. Default: none."""
    scatter: _Key[float, float]
    """How strongly the lights and the environment light the fog, 0 or more. It needs exp or height fog, or a
    volume. Default 0.
    """
    self_shadow: _Key[bool, bool]
    """Whether volumes and height fog dim the light on its way to surfaces and to other fog. Default false."""
    stage: _Key[str, str]
    """Fog is computed for each pixel, for each vertex, or mixed into the vertex colour before texturing. Default
    pixel.
    """
    start: _Key[float, float]
    """Linear fog: the distance where it begins. Above `end`, it reverses the ramp. Default 0."""
    visibility: _Key[float, float]
    """Exp and height fog: if above 0, the distance at which 5% of the contrast is left. The density is then 3 over
    it. Default 0.
    """

class FogVolumeKeys(Table):
    """A body of fog, in the world's fog or alone."""

    albedo: _Key[NDArray[Any], ArrayLike]
    """The fraction of the stopped light that is scattered. Default: 4 times `fog.scatter`."""
    anisotropy: _Key[float, float]
    """Henyey-Greenstein's g, between -1 and 1. Default: `fog.anisotropy`."""
    color: _Key[Any, ArrayLike]
    """The colour of this body of fog. Default 0.5 grey."""
    color_map: _Key[Any, str | PathLike[str] | ArrayLike]
    """Turns each value of `density_map` into a colour and a share of the density. It is a palette's name, or rows
    of value, r, g, b and share. Default: none.
    """
    density: _Key[float, float]
    """Thickness per unit of length, 0 or more. Default 1."""
    density_grid: _Key[str, str]
    """The name of that grid, in a .vdb or .npz file that has several. Default "density"."""
    density_map: _Key[Any, str | PathLike[str] | ArrayLike]
    """A grid that multiplies the density: a .npy or .npz file, indexed z, y, x; a .vdb file; or "builtin:" and
    cloud, cumulus, smoke or flames. %04d in a file's name stands for the frame's number. Default: none.
    """
    extinction: _Key[NDArray[Any], ArrayLike]
    """Multiplies the density in each channel. Default `[1, 1, 1]`."""
    fps: _Key[float, float]
    """The frames a second of a numbered sequence of grids. Default 24."""
    glow: _Key[float, float]
    """How bright the fire is. At 1, its hottest gas is as bright as white over a hundredth of the volume's longest
    side. Default 1.
    """
    noise: _Key[NoiseKeys, _Keys]
    """Breaks it into wisps. Default: none."""
    placement: _Key[str, str]
    """Whether the grids fill the volume's box, or keep their own transform and size. Default box."""
    position: _Key[NDArray[Any], ArrayLike]
    """The volume's centre. Default `[0, 0, 0]`."""
    rotation: _Key[NDArray[Any], ArrayLike]
    """Degrees about the fixed X, then Y, then Z axis. Default `[0, 0, 0]`."""
    scale: _Key[Any, ArrayLike]
    """The size along each axis. Default `[1, 1, 1]`."""
    shaded: _Key[bool, bool]
    """The lights shade the colours of `color_map`, as if each level of the grid were a surface. Default false."""
    shape: _Key[str, str]
    """The shape, which is as large as the mesh of that name. Default sphere."""
    softness: _Key[float, float]
    """The share of the way in from its edge over which the density rises, 0 to 1. Default 0."""
    temperature: _Key[float, float]
    """The kelvins of the hottest cell of `temperature_map`. Default: that cell's value if it is above 500, and
    else 2200.
    """
    temperature_grid: _Key[str, str]
    """The name of that grid, in a .vdb or .npz file that has several. Default "temperature"."""
    temperature_map: _Key[Any, str | PathLike[str] | ArrayLike]
    """A grid of temperatures, which glows as a black body does. It is named as `density_map` is. Default: none."""

class GridKeys(Table):
    """Rows of copies along the world's axes. Where order matters, X is the outermost loop and Z the innermost."""

    count: _Key[NDArray[Any], ArrayLike]
    """How many along each axis. Default `[1, 1, 1]`."""
    step: _Key[NDArray[Any], ArrayLike]
    """The distance between neighbours along each axis. Default `[1, 1, 1]`."""

class GroundKeys(Table):
    """A shadow catcher: a level black plane, whose alpha is `opacity` times the share of its light that is
    blocked.
    """

    fade: _Key[float, float]
    """Above 0, the shadow has faded to nothing this far from the objects' footprint. Default 0."""
    height: _Key[float, float]
    """The ground's place along the up axis. Default: the lowest point of the objects, in any pose of their
    animations.
    """
    opacity: _Key[float, float]
    """The alpha of a full shadow, 0 to 1. Default 1."""

class LightKeys(Table):
    """A light. Point and spot lights fall off as in `KHR_lights_punctual`, or with `attenuation` as in Direct3D."""

    attenuation: _Key[NDArray[Any], ArrayLike]
    """Point and spot: `[a, b, c]` makes the light fall off as 1 / (a + b·d + c·d²) up to `range`, and end there.
    Each is 0 or more, and not all are 0. Default: the inverse square.
    """
    color: _Key[Any, ArrayLike]
    """The colour of the light. Default white."""
    direction: _Key[NDArray[Any], ArrayLike]
    """Directional and spot: the way the light travels; not zero. Default `[0, -1, 0]`."""
    falloff: _Key[float, float]
    """Spot: the exponent of the fade between the two angles, 0 or more. Default 2."""
    inner_angle: _Key[float, float]
    """Spot: degrees from the axis where the light starts to fade, 0 to `outer_angle`. Default 0."""
    intensity: _Key[float, float]
    """Scales `color` and `specular`; 0 or more. At 1, a white surface that faces the light (from 1 unit away, for
    point and spot lights) is white. Default 1.
    """
    kind: _Key[str, str]
    """The shape of the beam. Default directional."""
    outer_angle: _Key[float, float]
    """Spot: degrees from the axis where the light ends, above 0 and up to 90. Default 45."""
    position: _Key[NDArray[Any], ArrayLike]
    """Point and spot: where the light is. Default `[0, 0, 0]`."""
    radius: _Key[float, float]
    """Softens its shadows: a lamp's radius, or half the sun's angle in degrees, up to 45. Default 0."""
    range: _Key[float, float]
    """Point and spot: the distance at which the light has faded out, above 0. Default: endless."""
    shadows: _Key[bool, bool]
    """Whether opaque surfaces block the light. Default false."""
    specular: _Key[Any, ArrayLike]
    """The colour of the highlights. Default: `color`."""
    tinted_shadows: _Key[bool, bool]
    """Whether blended surfaces, glass and particles dim and colour the light. Default false."""

class MaterialKeys(Table):
    """What a surface is made of. On a model, the keys given override its own materials."""

    alpha_cutoff: _Key[float, float]
    """Fragments with a lower alpha are discarded; 0 to 1. Default: none are."""
    ambient: _Key[Any, ArrayLike]
    """How much of the scene's ambient light is reflected. Default: `color`."""
    anisotropy: _Key[float, float]
    """Pbr: how far highlights stretch along the texture's u, as on brushed metal; 0 to 1. Default 0."""
    attenuation_color: _Key[Any, ArrayLike]
    """Pbr: what white light turns to after `attenuation_distance` in a solid. Default white."""
    attenuation_distance: _Key[float, float]
    """Pbr: the distance at which white light has become that colour. It is above 0, in the scene's units. Default:
    endless.
    """
    blend: _Key[EquationKeys, _Keys | str]
    """How the surface combines with what lies behind it: a preset or an equation. Default: alpha where the alpha
    of `color` is below 1, else opaque.
    """
    clearcoat: _Key[float, float]
    """Pbr: the strength of a layer of varnish, 0 to 1. Default 0."""
    clearcoat_roughness: _Key[float, float]
    """Pbr: the roughness of the clearcoat, 0 to 1. Default 0."""
    color: _Key[Any, ArrayLike]
    """Multiplies the vertex colour and the texture. Default opaque white."""
    cull: _Key[str, str]
    """Which faces are left out. Default back."""
    depth_bias: _Key[float, float]
    """The surface is drawn as if this much nearer the eye, as a decal must be. Fog is unchanged. Default 0."""
    depth_test: _Key[bool, bool]
    """Whether nearer surfaces hide this one. Default true."""
    depth_write: _Key[bool, bool]
    """Whether this surface hides what is drawn behind it later. Default: true if opaque."""
    emissive: _Key[Any, ArrayLike]
    """Light that a lit surface gives off. Default black."""
    emissive_map: _Key[Any, str | PathLike[str] | ArrayLike | _Keys]
    """Multiplies `emissive`, which then defaults to white. Default: none."""
    fog: _Key[str, str]
    """Auto makes any blend vanish in fog; classic fogs the colour and then blends it. Default: auto for a preset,
    classic for an equation.
    """
    ior: _Key[float, float]
    """Pbr: the index of refraction, 1 or more. Default 1.5."""
    iridescence: _Key[float, float]
    """Pbr: the strength of a thin film's colours, as on a soap bubble; 0 to 1. Default 0."""
    metallic: _Key[float, float]
    """Pbr: 0 for paint or plastic, 1 for metal. Default 0."""
    metallic_roughness_map: _Key[Any, str | PathLike[str] | ArrayLike | _Keys]
    """Pbr: its green multiplies `roughness` and its blue `metallic`, which then default to 1. Default: none."""
    normal_map: _Key[Any, str | PathLike[str] | ArrayLike | _Keys]
    """Phong and pbr: normals in tangent space, with green up, as in glTF. Default: none."""
    occlusion_map: _Key[Any, str | PathLike[str] | ArrayLike | _Keys]
    """Phong and pbr: its red multiplies the ambient light. Default: none."""
    roughness: _Key[float, float]
    """Pbr: 0 for polished, 1 for matt. Default 0.5."""
    shading: _Key[str, str]
    """The shading model: how the surface responds to light. Default phong."""
    sheen_color: _Key[Any, ArrayLike]
    """Pbr: the glow of velvet at grazing angles. Default black."""
    sheen_roughness: _Key[float, float]
    """Pbr: how far the sheen spreads, 0 to 1. Default 0."""
    shininess: _Key[float, float]
    """Phong and direct3d9: the highlight's exponent, 0 or more. Default 32."""
    soft: _Key[float, float]
    """Above 0, a blended surface fades out over this depth in front of an opaque one. The two then meet without a
    line. Default 0.
    """
    specular: _Key[Any, ArrayLike]
    """Phong and direct3d9: the colour of the highlight. Default black."""
    stages: _Key[MutableSequence[TextureKeys | Any], Sequence[Any]]
    """Up to three more textures, each laid over the colour so far by its `op`."""
    texture: _Key[Any, str | PathLike[str] | ArrayLike | _Keys]
    """The colour texture. A scene file has an image's path, "builtin:NAME" or "target:NAME"; or a table with that
    as its `file`. Default: none.
    """
    thickness: _Key[float, float]
    """Pbr: above 0, glass is a solid of about this thickness in the mesh's units, and refracts. Default 0."""
    transmission: _Key[float, float]
    """Pbr: the share of the diffuse light that passes through instead, tinted by `color`; 0 to 1. Default 0."""

class MeshKeys(Table):
    """Triangles, taken as written. Each list but `indices` has one entry for each position."""

    colors: _Key[NDArray[Any], ArrayLike]
    """They multiply the material's colour. Default: white."""
    indices: _Key[NDArray[Any], ArrayLike]
    """Three for each triangle, from 0, with or without brackets around each three. Default: the positions in
    order.
    """
    normals: _Key[NDArray[Any], ArrayLike]
    """Default: each face is lit flat."""
    positions: _Key[NDArray[Any], ArrayLike]
    """Each is `[x, y, z]`."""
    uvs: _Key[NDArray[Any], ArrayLike]
    """Texture coordinates: `[0, 0]` is the picture's top left corner."""
    uvs1: _Key[NDArray[Any], ArrayLike]
    """A second set, which a texture chooses with `uv = 1`."""

class NoiseKeys(Table):
    """Multiplies a fog's density by a smooth field of mean 1. The field lies in the world, so a volume that moves
    passes through it.
    """

    amount: _Key[float, float]
    """How far the density strays from its mean, 0 to 1. The field lies between `1 - amount` and `1 + amount`.
    Default 0.5.
    """
    scale: _Key[float, float]
    """The width of the largest wisps, above 0. Default 1."""
    seed: _Key[int, int]
    """Another number gives another field. Default 0."""
    wind: _Key[NDArray[Any], ArrayLike]
    """How far the wisps move in a second. Default `[0, 0, 0]`."""

class ObjectKeys(Table):
    """A mesh in a material, at a place."""

    animation: _Key[bool | int | str, bool | int | str]
    """One of a glTF model's animations, by name or number. It loops. Default, or false: the default pose."""
    animation_offset: _Key[float, float]
    """The animation's time when the scene's is 0. Default 0."""
    animation_speed: _Key[float, float]
    """How many seconds of the animation play in each second of the scene. Default 1."""
    antialiasing: _Key[float, float]
    """The variance of the screen filter that a capture of splats was trained with, in square pixels, if it was
    trained with antialiasing. gsplat's is 0.3. Default 0, for what its file says.
    """
    billboard: _Key[str, str]
    """How the object turns to face the view. Default none."""
    fit: _Key[float, float]
    """Scales the mesh so that the longest side of its box has this length, and centres that box on `position`.
    Default: none.
    """
    grid: _Key[GridKeys, _Keys]
    """Copies of the object, centred on `position`. Default: one."""
    hide: _Key[Any, ArrayLike]
    """The names of a glTF model's nodes to leave out, each with all that is below it. Default: none."""
    label: _Key[int, int]
    """A class number, which the `label` layer holds. Default 0."""
    lights: _Key[bool | str, bool | str]
    """Whether a glTF model's own lights shine, and whether they cast shadows. A scene file has true, false or
    "shadows". Default: they shine, without shadows.
    """
    material: _Key[MaterialKeys, _Keys | str]
    """The name of a material, or a table of its own."""
    matrix: _Key[NDArray[Any], ArrayLike]
    """A 4x4 matrix by rows, for column vectors, in place of `scale`, `rotation` and `position`. Default: none."""
    mesh: _Key[Any, Any]
    """"cube", "quad", "sphere", "cylinder", "cone", "torus", "teapot", "cherry-tree", the path of a .gltf, .glb,
    .obj, .stl or .ply model or of Gaussian splats, or a table of vertices.
    """
    orbit: _Key[NDArray[Any], ArrayLike]
    """Degrees a second about the world's origin, applied last. Default `[0, 0, 0]`."""
    point_size: _Key[float, float]
    """The side of the square that each of the mesh's points is drawn as, in scene units. A point is at least one
    pixel wide. Default 0.
    """
    position: _Key[NDArray[Any], ArrayLike]
    """Default `[0, 0, 0]`."""
    rest: _Key[bool, bool]
    """Moves the object up or down until it touches `ground.height`, or else the height 0. Default false."""
    rotation: _Key[NDArray[Any], ArrayLike]
    """Degrees about the fixed X, then Y, then Z axis. Default `[0, 0, 0]`."""
    scale: _Key[Any, ArrayLike]
    """One number or `[x, y, z]`. A negative one mirrors. Default 1."""
    spin: _Key[NDArray[Any], ArrayLike]
    """Degrees a second, added to `rotation`. Default `[0, 0, 0]`."""
    tint: _Key[Any, ArrayLike]
    """Multiplies the material's colour. It costs no material or draw call, and does not change the blend. Default
    opaque white.
    """
    variant: _Key[str, str]
    """One of a glTF model's named sets of materials, which replaces its usual ones. Default: none."""

class TargetKeys(Table):
    """The scene drawn to a texture. Objects that show it are left out of it."""

    background: _Key[Any, ArrayLike]
    """Default: the scene's."""
    camera: _Key[CameraKeys, _Keys]
    """Default: the scene's."""
    samples: _Key[int, int]
    """MSAA: 1, 2, 4 or 8. Default: the scene's."""
    size: _Key[NDArray[Any], ArrayLike]
    """Width and height in pixels, 1 to 8192. Default `[256, 256]`."""

class TextureKeys(Table):
    """A picture, and how a surface reads it."""

    file: _Key[str, str]
    """An image's path, "builtin:NAME" or "target:NAME"."""
    filter: _Key[str, str]
    """How texels are mixed. Default linear."""
    fps: _Key[float, float]
    """The flipbook's frames a second. Default: once in a particle's life, and still on an object."""
    frames: _Key[NDArray[Any], ArrayLike]
    """The columns and rows of a flipbook, played over a particle's life or at `fps`. Default `[1, 1]`."""
    mip_filter: _Key[str, str]
    """How those copies are mixed: nearest reads only one. Default: as `filter`."""
    mipmaps: _Key[bool, bool]
    """Whether distant surfaces read smaller copies of the picture. Default true."""
    offset: _Key[NDArray[Any], ArrayLike]
    """Default `[0, 0]`."""
    op: _Key[str, str]
    """Only in `stages`: how its texel combines with the colour so far. Default modulate."""
    scale: _Key[NDArray[Any], ArrayLike]
    """It is read at uv · scale + offset + scroll · time. Default `[1, 1]`."""
    scroll: _Key[NDArray[Any], ArrayLike]
    """Added to the offset each second. Default `[0, 0]`."""
    uv: _Key[int, int]
    """Which of the mesh's two sets of coordinates is used, 0 or 1. Default 0."""
    wrap: _Key[Any, ArrayLike]
    """What lies outside the coordinates 0 to 1: one rule, or `[u, v]`. Default repeat; for a target, clamp."""

class TrackKeys(Table):
    """Moves one key of the scene in time."""

    interpolation: _Key[str, str]
    """How it goes from one value to the next. Default linear."""
    key: _Key[str, str]
    """Any path that `--set` takes and that holds numbers, such as "camera.position" or "light.0.intensity"."""
    repeat: _Key[bool, bool]
    """Whether it loops from its last time to its first. Otherwise the first and the last value hold. Default
    false.
    """
    times: _Key[NDArray[Any], ArrayLike]
    """The keyframes' times in seconds, each later than the one before."""
    values: _Key[NDArray[Any], ArrayLike]
    """The key's value at each of the times."""

class SceneKeys(Table):
    """A fogbank scene. Y is up, and angles are degrees."""

    ambient: _Key[Any, ArrayLike]
    """Light that comes from everywhere. Default 0.2 grey; in a scene file with an environment, black."""
    backdrop: _Key[BackdropKeys, _Keys]
    """A photograph with a depth map, which fills the picture."""
    background: _Key[Any, ArrayLike]
    """What shows where nothing is drawn. With an alpha below 1, the picture is see-through. Default: the fog's
    colour where there is fog, else 0.1 grey.
    """
    background_tone_mapped: _Key[bool, bool]
    """If false, `background` passes the exposure and the tone map unchanged, and the rest of the picture is laid
    over it. Default true.
    """
    bloom: _Key[float, float]
    """The fraction of all light that the lens spreads into a wide glow, 0 to 1. Default 0."""
    camera: _Key[CameraKeys, _Keys]
    """Default: a view that frames the whole scene."""
    color_space: _Key[str, str]
    """Linear adds light as nature does, and gamma blends the stored values as Direct3D 9 did. Default linear."""
    dither: _Key[bool, bool]
    """Whether fixed noise hides the steps between 8-bit values. Default false."""
    emitter: _Key[MutableSequence[EmitterKeys | Any], Sequence[Any]]
    """Streams of particles."""
    environment: _Key[EnvironmentKeys, _Keys]
    """Light from all round, as a picture gives it. With it, no default light is added."""
    exposure: _Key[float, float]
    """Scales the colour before the tone map. Default 1."""
    fog: _Key[FogKeys, _Keys]
    """Default: no fog."""
    fog_volume: _Key[MutableSequence[FogVolumeKeys | Any], Sequence[Any]]
    """Bodies of fog, in the world's fog or alone."""
    ground: _Key[GroundKeys, _Keys]
    """A plane that shows only the shadows on it."""
    handedness: _Key[str, str]
    """Left is the Direct3D way: +Z points away, and clockwise faces are front faces. Default right."""
    light: _Key[MutableSequence[LightKeys | Any], Sequence[Any]]
    """Default: one white light from over the camera's shoulder."""
    material: _Key[Table, _Keys]
    """Materials that objects share, by name."""
    object: _Key[MutableSequence[ObjectKeys | Any], Sequence[Any]]
    """What is drawn."""
    pixel_center: _Key[str, str]
    """Integer is the Direct3D 9 way, in which pixel (i, j) shows the point (i, j). Default half."""
    quality: _Key[int, int]
    """How many frames with different sample positions are averaged, from 1 to 256. Default 1, or 64 if the camera
    has an `aperture` or a `shutter`.
    """
    samples: _Key[int, int]
    """MSAA: 1, 2, 4 or 8; lowered, with a warning, to what the device has. Default 1."""
    target: _Key[Table, _Keys]
    """The scene drawn to textures, by name. A material shows one as "target:NAME"."""
    tone_map: _Key[Any, str | PathLike[str] | ArrayLike]
    """How light brighter than white is brought into range. Default none."""
    track: _Key[MutableSequence[TrackKeys | Any], Sequence[Any]]
    """Each moves one key in time."""
    transparency: _Key[str, str]
    """The order in which blended surfaces are drawn. Default exact."""
    up: _Key[str, str]
    """Which way is up for the ground, the environment, height fog and the default camera. No coordinate changes.
    Default: Y, though the default camera takes Z for STL models.
    """
    version: _Key[int, int]
    """The version of the file format. Default 1."""

// A fogbank scene file in three.js, each part in the quickest way that three.js offers.
// It knows the keys of the benchmark scenes, and those for a glTF model under an environment.

import { TeapotGeometry } from "addons/geometries/TeapotGeometry.js";
import { GLTFLoader } from "addons/loaders/GLTFLoader.js";
import { HDRLoader } from "addons/loaders/HDRLoader.js";
import * as THREE from "three";

const { degToRad, randFloatSpread, smoothstep } = THREE.MathUtils;
/** Copies along each side of a chunk, which three.js culls and orders as one. */
const CHUNK = 16;

/**
 * A key that is left out would make the comparison unfair.
 * @param {object} table
 * @param {string} keys
 */
function known(table, keys) {
  const unknown = Object.keys(table).find((key) => !keys.split(" ").includes(key));
  if (unknown) throw new Error(`the three.js side does not know the key \`${unknown}\``);
  return table;
}

/** @param {number[]} color */
const linear = ([red, green, blue]) => new THREE.Color(red, green, blue);

/**
 * @param {number[]} degreesPerSecond
 * @param {number} seconds
 */
const turned = (degreesPerSecond, seconds) =>
  new THREE.Euler(...degreesPerSecond.map((rate) => degToRad(rate * seconds)), "ZYX");

/**
 * @param {object} file
 * @param {THREE.WebGLRenderer} renderer
 * @param {number[]} size
 */
export async function build(file, renderer, size) {
  known(file, "transparency tone_map background camera fog environment light object emitter");
  if (file.transparency === "exact") throw new Error("three.js has no exact transparency");
  const scene = new THREE.Scene();
  scene.background = linear(file.background ?? (file.fog ? [0.5, 0.5, 0.5] : [0.1, 0.1, 0.1]));
  scene.fog = file.fog ? fogOf(file.fog, scene.background) : null;
  renderer.toneMapping = { aces: THREE.ACESFilmicToneMapping, neutral: THREE.NeutralToneMapping }[file.tone_map] ?? 0;
  await addLights(scene, file);

  const {
    position,
    target = [0, 0, 0],
    orbit = [0, 0, 0],
    near = 0.1,
    far = 1000,
  } = known(file.camera, "position target orbit near far");
  const camera = new THREE.PerspectiveCamera(45, size[0] / size[1], near, Math.min(far, scene.fog?.far ?? far));
  const centre = new THREE.Vector3(...target);
  const moves = [
    (seconds) => {
      camera.position.fromArray(position).sub(centre).applyEuler(turned(orbit, seconds)).add(centre);
      camera.lookAt(centre);
    },
  ];
  for (const object of file.object ?? []) moves.push(await addObject(scene, object));
  for (const emitter of file.emitter ?? []) moves.push(addEmitter(scene, emitter, camera));
  const moveTo = (seconds) => {
    for (const move of moves) move(seconds);
  };
  return { scene, camera, moveTo };
}

/** The nearest that three.js has: its fog follows depth, and has no plain exponential. */
function fogOf(table, color) {
  const { mode = "linear", start = 0, end = 100, density = 0.1 } = known(table, "mode start end density");
  return mode === "linear" ? new THREE.Fog(color, start, end) : new THREE.FogExp2(color, density);
}

/** Intensities are times pi, by which three.js divides. */
async function addLights(scene, { environment, light = [] }) {
  if (environment) {
    scene.environment = await new HDRLoader().loadAsync(known(environment, "map visible").map);
    scene.environment.mapping = THREE.EquirectangularReflectionMapping;
    if (environment.visible) scene.background = scene.environment;
  } else {
    scene.add(new THREE.AmbientLight(linear([0.2, 0.2, 0.2]), Math.PI));
  }
  for (const table of light) {
    const sun = new THREE.DirectionalLight(linear(known(table, "direction color").color), Math.PI);
    sun.position.fromArray(table.direction).negate();
    scene.add(sun);
  }
}

/** @returns {Promise<(seconds: number) => void>} what moves it */
async function addObject(scene, table) {
  if (/\.gl(tf|b)$/.test(table.mesh)) {
    scene.add((await new GLTFLoader().loadAsync(known(table, "mesh").mesh)).scene);
    return () => {};
  }
  const { mesh, position = [0, 0, 0], spin = [0, 0, 0], grid } = known(table, "mesh material position spin grid");
  const geometry = {
    cube: () => new THREE.BoxGeometry(),
    teapot: () => new TeapotGeometry(0.5, 10, true, true, true, false, true),
  }[mesh]();
  const material = await materialOf(table.material);

  // All copies turn alike, so the shader turns them, and no matrix is sent again.
  const turn = { value: new THREE.Matrix3() };
  material.onBeforeCompile = (shader) => {
    shader.uniforms.turn = turn;
    shader.vertexShader = `uniform mat3 turn;\n${shader.vertexShader}`
      .replace("#include <beginnormal_vertex>", "vec3 objectNormal = turn * normal;")
      .replace("#include <begin_vertex>", "vec3 transformed = turn * position;");
  };
  for (const places of chunksOf(grid, position, material.transparent ? 1 : CHUNK)) {
    const chunk = new THREE.InstancedMesh(geometry, material, places.length);
    for (const [index, place] of places.entries()) chunk.setMatrixAt(index, new THREE.Matrix4().setPosition(...place));
    chunk.matrixAutoUpdate = false;
    scene.add(chunk);
  }
  return (seconds) => turn.value.setFromMatrix4(new THREE.Matrix4().makeRotationFromEuler(turned(spin, seconds)));
}

async function materialOf(table) {
  const {
    color = [1, 1, 1],
    specular,
    shininess,
    cull,
    texture,
  } = known(table, "color specular shininess cull texture");
  const map = texture ? await new THREE.TextureLoader().loadAsync(texture) : null;
  if (map) map.colorSpace = THREE.SRGBColorSpace;
  const opacity = color[3] ?? 1;
  const side = cull === "none" ? THREE.DoubleSide : THREE.FrontSide;
  const common = { color: linear(color), map, opacity, side, transparent: opacity < 1, depthWrite: opacity === 1 };
  if (!specular) return new THREE.MeshLambertMaterial(common);
  return new THREE.MeshPhongMaterial({ ...common, specular: linear(specular), shininess });
}

/** @returns {Iterable<number[][]>} the places of a grid's copies, in cubes of `side` */
function chunksOf({ count, step } = { count: [1, 1, 1], step: [0, 0, 0] }, centre, side) {
  const chunks = new Map();
  for (let copy = 0; copy < count[0] * count[1] * count[2]; copy++) {
    const cell = [copy, copy / count[0], copy / count[0] / count[1]].map((n, axis) => Math.floor(n) % count[axis]);
    const key = cell.map((n) => Math.floor(n / side)).join();
    if (!chunks.has(key)) chunks.set(key, []);
    chunks.get(key).push(cell.map((n, axis) => centre[axis] + (n - (count[axis] - 1) / 2) * step[axis]));
  }
  return chunks.values();
}

/** Point sprites, moved and sorted on the host. */
function addEmitter(scene, table, camera) {
  const { count, lifetime, extent, velocity, spread, size, color } = known(
    table,
    "material count lifetime extent velocity spread size color",
  );
  const particles = Array.from({ length: count }, () => ({
    start: new THREE.Vector3(...extent.map((side) => randFloatSpread(side))),
    velocity: new THREE.Vector3()
      .randomDirection()
      .multiplyScalar(spread * Math.cbrt(Math.random()))
      .add(new THREE.Vector3(...velocity)),
  }));
  const places = new THREE.BufferAttribute(new Float32Array(3 * count), 3);
  const order = new THREE.BufferAttribute(new Uint32Array(count), 1);
  const geometry = new THREE.BufferGeometry().setAttribute("position", places).setIndex(order);
  const look = { color: linear(color), opacity: color[3], map: puff(), transparent: true, depthWrite: false };
  const points = new THREE.Points(
    geometry,
    new THREE.PointsMaterial({ ...look, size: size / Math.tan(degToRad(camera.fov / 2)) }),
  );
  points.frustumCulled = false;
  scene.add(points);

  // A distance and an index share one number, for the native sort.
  const keys = new Float64Array(count);
  const place = new THREE.Vector3();
  return (seconds) => {
    for (const [index, { start, velocity }] of particles.entries()) {
      place.copy(start).addScaledVector(velocity, (seconds + (index * lifetime) / count) % lifetime);
      place.toArray(places.array, 3 * index);
      keys[index] = Math.round(place.distanceTo(camera.position) * 1e4) * count + index;
    }
    keys.sort();
    for (let index = 0; index < count; index++) order.array[index] = keys[count - 1 - index] % count;
    places.needsUpdate = order.needsUpdate = true;
  };
}

/** Stands in for the emitter's texture. What a trilinear read costs does not depend on the texels. */
function puff() {
  const SIDE = 128;
  const alpha = (texel) => 1 - smoothstep(Math.hypot((texel % SIDE) / SIDE - 0.5, texel / SIDE / SIDE - 0.5), 0, 0.5);
  const bytes = Uint8Array.from({ length: 4 * SIDE * SIDE }, (_, at) => 255 * (at % 4 < 3 ? 1 : alpha(at >> 2)));
  const filters = { minFilter: THREE.LinearMipmapLinearFilter, magFilter: THREE.LinearFilter, generateMipmaps: true };
  return Object.assign(new THREE.DataTexture(bytes, SIDE, SIDE), filters, {
    colorSpace: THREE.SRGBColorSpace,
    needsUpdate: true,
  });
}

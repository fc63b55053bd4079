// Runs in the browser, and times frames as `fogbank bench` does.

import * as THREE from "three";
import { build } from "./scene.js";

const WARM_UP_FRAMES = 10;

/** @param {{scene: object, folder: string, size: number[], frames: number}} job */
export async function time({ scene: file, folder, size, frames }) {
  const renderer = new THREE.WebGLRenderer({ antialias: false });
  renderer.setSize(...size, false);
  THREE.DefaultLoadingManager.setURLModifier((url) => (/^(blob|data):/.test(url) ? url : `${folder}/${url}`));
  const { scene, camera, moveTo } = await build(file, renderer, size);

  const gl = renderer.getContext();
  const draw = (seconds) => {
    moveTo(seconds);
    renderer.render(scene, camera);
    gl.flush();
  };
  // Unlike `finish`, reading a pixel does wait in Chromium.
  const drawAndWait = (count) => {
    for (let frame = 0; frame < count; frame++) draw(frame / 60);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  };
  drawAndWait(WARM_UP_FRAMES);
  const start = performance.now();
  drawAndWait(frames);
  const ms = (performance.now() - start) / frames;

  draw(1);
  const device = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);
  return { ms, device, picture: renderer.domElement.toDataURL() };
}

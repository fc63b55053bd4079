// Times `fogbank bench` and three.js by turns, on Mesa's CPU rasteriser. See docs/performance.md.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import { parse } from "smol-toml";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    fogbank: { type: "string", default: "fogbank" },
    chromium: { type: "string", default: "/usr/bin/chromium" },
    frames: { type: "string", default: "30" },
    rounds: { type: "string", default: "3" },
    // Writes NAME-three.png, to lay beside `fogbank render SCENE --time 1`.
    pictures: { type: "boolean", default: false },
  },
});

const here = import.meta.dirname;
const ORIGIN = "http://localhost";

/** @param {number[]} numbers */
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/**
 * @param {string} file
 * @param {string} size
 * @returns {number} milliseconds a frame
 */
function timeFogbank(file, size) {
  const flags = ["--device", "llvmpipe", "--size", size, "--frames", options.frames, "--json"];
  return JSON.parse(execFileSync(options.fogbank, ["bench", file, ...flags])).ms_per_frame;
}

/**
 * @param {string} file
 * @param {string} size
 * @param {object} scene
 * @returns {Promise<number>} milliseconds a frame
 */
async function timeThree(file, size, scene) {
  const browser = await chromium.launch({
    executablePath: options.chromium,
    env: { ...process.env, LIBGL_ALWAYS_SOFTWARE: "1", EGL_PLATFORM: "surfaceless" },
    args: ["--enable-gpu", "--ignore-gpu-blocklist", "--use-gl=angle", "--use-angle=gl-egl", "--disable-gpu-watchdog"],
  });
  try {
    const page = await browser.newPage();
    // There is no server: a URL's path is a file's.
    await page.route(`${ORIGIN}/**`, (route) =>
      route.fulfill({ path: decodeURIComponent(new URL(route.request().url()).pathname) }),
    );
    await page.goto(`${ORIGIN}${here}/page.html`);
    const job = { scene, folder: path.dirname(file), size: size.split("x").map(Number), frames: +options.frames };
    const { ms, device, picture } = await page.evaluate(async (job) => (await import("./page.js")).time(job), job);
    if (!device.includes("llvmpipe")) throw new Error(`Chromium drew with ${device}; is Mesa's EGL installed?`);
    if (options.pictures) writeFileSync(`${path.parse(file).name}-three.png`, picture.split(",")[1], "base64");
    return ms;
  } finally {
    await browser.close();
  }
}

const folder = path.join(here, "../scenes");
const allScenes = readdirSync(folder).filter((name) => name.endsWith(".toml") && !name.includes("exact"));
const files = positionals.length > 0 ? positionals : allScenes.map((name) => path.join(folder, name));

console.log("| Scene | fogbank | three.js | Ratio |\n| --- | --- | --- | --- |");
for (const file of files.map((file) => path.resolve(file))) {
  const text = readFileSync(file, "utf8");
  const size = text.match(/^#.*\b(\d+x\d+)/)?.[1] ?? "1280x720";
  const rounds = [];
  while (rounds.length < +options.rounds) {
    const [ours, theirs] = [timeFogbank(file, size), await timeThree(file, size, parse(text))];
    rounds.push([ours, theirs, ours / theirs]);
  }
  const [ours, theirs, ratio] = [0, 1, 2].map((column) => median(rounds.map((round) => round[column])));
  console.log(`| ${path.parse(file).name} | ${ours.toFixed(1)} ms | ${theirs.toFixed(1)} ms | ${ratio.toFixed(2)} |`);
}

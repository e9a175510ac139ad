// The page's data, and what all views share. `trace/src/atlas.rs` and `report/src/explain/page.rs` write it.

/**
 * @typedef {{ file: string, line: number }} Place
 * @typedef {{ launch: number, block: number, thread: number }} Who
 * @typedef {{ x: number, y: number, width: number, height: number }} Area
 * @typedef {(number | string)[]} Values
 * @typedef {{ name: string, is_shared: boolean, is_picture: boolean, width: number, height: number, channels: number,
 *   size: number, element: number, window: Area, values: Values | null }} Panel
 * @typedef {{ panel: Panel, expected: Values | null, chosen: number, states: number[], writers: number[],
 *   writer_counts: number[], comb_counts: number[][], combs: number[][][] }} Results
 * @typedef {{ kernel: string, grid_dim: number[], block_dim: number[], place: Place | null, blocks: number[][] }} Launch
 * @typedef {{ acts: number[], threads: number[], sites: number[], buffers: number[], offsets: number[], sizes: number[],
 *   requests: number[] }} Accesses
 * @typedef {{ threads: Who[], places: Place[], touch: number[] | null }} Incident
 * @typedef {{ kind: string, text: string, stream: number | null, place: Place | null, launch: number | null }} Call
 * @typedef {{ output: Results | null, panels: Record<number, Panel>, launches: Launch[], sites: (Place | null)[],
 *   accesses: Accesses, requests: number[][], incident: Incident | null, nearest: Who[], calls: Call[],
 *   suspects: Place[], races: Place[][], files: Record<string, string[]>, words: Record<string, string>, subject: string,
 *   first_view: string }} Page
 */

/** `Act` in the protocol. */
const [READ, WRITE, ATOMIC, BARRIER, WARP_FUNCTION, END] = [0, 1, 2, 3, 4, 5];
const WARP = 32;

/** @type {Page} */
let page;
/** The thread that the views are about. @type {Who | null} */
let chosenThread = null;

/** Turns differences back into numbers. @param {number[]} column */
function addUp(column) {
  for (let index = 1; index < column.length; index++) column[index] += column[index - 1];
}

/** @returns {Promise<Page>} */
async function load() {
  const bytes = Uint8Array.from(atob(byId("data").textContent ?? ""), (letter) => letter.charCodeAt(0));
  /** @type {Page} */
  const loaded = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const { threads, sites, requests, buffers, offsets } = loaded.accesses;
  [threads, sites, requests, ...loaded.requests].forEach(addUp);
  if (loaded.output) [loaded.output.writers, ...loaded.output.combs.flat()].forEach(addUp);
  /** @type {number[]} */
  const latest = [];
  buffers.forEach((buffer, index) => (offsets[index] = latest[buffer] = (latest[buffer] ?? 0) + offsets[index]));
  return loaded;
}

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id @returns {HTMLSelectElement} */
function menu(id) {
  return /** @type {HTMLSelectElement} */ (byId(id));
}

/** @param {string} tag @param {...(string | Node)} children @returns {HTMLElement} */
function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => void} onClick @returns {HTMLElement} */
function button(label, onClick) {
  const element = make("button", label);
  element.addEventListener("click", onClick);
  return element;
}

/** @param {string} id @param {Record<string, string | number>} [values] @returns {string} */
function say(id, values = {}) {
  return page.words[id].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {number[]} sizes @returns {number} */
function product(sizes) {
  return sizes.reduce((all, size) => all * size);
}

/** @param {number} index @param {number[]} sizes @returns {number[]} */
function unflatten(index, [width, height]) {
  return [index % width, Math.floor(index / width) % height, Math.floor(index / (width * height))];
}

/** An index with as many parts as its sizes need. @param {number} index @param {number[]} sizes @returns {number[]} */
function parts(index, sizes) {
  return unflatten(index, sizes).slice(0, Math.max(0, sizes.findLastIndex((size) => size > 1)) + 1);
}

/** @param {number} index @param {number[]} sizes @returns {string} */
function indexName(index, sizes) {
  const all = parts(index, sizes);
  return all.length === 1 ? String(all[0]) : `(${all.join(", ")})`;
}

/** @param {Who} who @returns {string} */
function threadName({ launch, block, thread }) {
  const { grid_dim, block_dim } = page.launches[launch];
  return say("thread", { thread: indexName(thread, block_dim), block: indexName(block, grid_dim) });
}

/** @param {number} act @returns {string} */
function actionName(act) {
  return say(["action-read", "action-write", "action-atomic"][act]);
}

/** @param {number} access @returns {Place | null} */
function placeOf(access) {
  return page.sites[page.accesses.sites[access]];
}

/** @param {Place | null} one @param {Place | null} other @returns {boolean} */
function isSamePlace(one, other) {
  return one !== null && other !== null && one.file === other.file && one.line === other.line;
}

/** What an access does, and where. @param {number} access @returns {string} */
function accessName(access) {
  const { acts, buffers } = page.accesses;
  const name = page.panels[buffers[access]].name;
  return say("line", { line: placeOf(access)?.line ?? "?", action: actionName(acts[access]), name });
}

/** The indices of a block's accesses. @param {Who} who @returns {number[]} */
function accessesOfBlock({ launch, block }) {
  const [, start, end] = page.launches[launch].blocks.find(([index]) => index === block) ?? [0, 0, 0];
  return Array.from({ length: end - start }, (_, step) => start + step);
}

/** @param {Who} who @returns {number[]} */
function accessesOf(who) {
  return accessesOfBlock(who).filter((access) => page.accesses.threads[access] === who.thread);
}

/** Each traced block as its launch, its index, and where its accesses end. @type {number[][] | undefined} */
let tracedBlocks;

/** @param {number} access @returns {Who} */
function makerOf(access) {
  tracedBlocks ??= page.launches.flatMap(({ blocks }, launch) => blocks.map(([block, , end]) => [launch, block, end]));
  let [low, high] = [0, tracedBlocks.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (tracedBlocks[middle][2] <= access) low = middle + 1;
    else high = middle;
  }
  return { launch: tracedBlocks[low][0], block: tracedBlocks[low][1], thread: page.accesses.threads[access] };
}

/** The cells of a panel that these bytes lie in. @param {Panel} panel @param {number} start @param {number} length @returns {number[]} */
function cellsOf({ channels, size }, start, length) {
  const [first, last] = [start, start + length - 1].map((offset) => Math.floor(offset / (channels * size)));
  return Array.from({ length: last - first + 1 }, (_, step) => first + step);
}

/** @template T, K @param {T[]} items @param {(item: T) => K} keyOf @returns {Map<K, T[]>} */
function grouped(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return groups;
}

// All threads of one launch, and for the chosen one all that it touched.

/** `0–3, 8, 12`, with the middle left out if that is long. @param {number[]} numbers @returns {string} */
function asRanges(numbers) {
  /** @type {number[][]} */
  const ranges = [];
  for (const number of [...new Set(numbers)].sort((one, other) => one - other)) {
    const last = ranges.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else ranges.push([number, number]);
  }
  const texts = ranges.map(([first, last]) => (first === last ? String(first) : `${first}–${last}`));
  return (texts.length > 8 ? [...texts.slice(0, 6), "…", texts.at(-1)] : texts).join(", ");
}

/** A launch of one dimension has a row for each block. Any other is drawn as its threads lie. */
class ThreadMap {
  /** @param {number} launch @param {(who: Who) => void} pick */
  constructor(launch, pick) {
    const { grid_dim, block_dim, blocks } = page.launches[launch];
    const isFlat = product([...grid_dim.slice(1), ...block_dim.slice(1)]) === 1;
    /** How many blocks lie side by side, and the size of each. */
    this.across = isFlat ? 1 : grid_dim[0];
    this.width = block_dim[0];
    this.height = product(block_dim) / this.width;
    /** For each cell, its thread and its fill. @type {Map<number, [Who, string]>} */
    const cells = new Map();
    let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
    const { acts, threads, buffers } = page.accesses;
    for (const [block, start, end] of blocks) {
      const fills = Array.from({ length: product(block_dim) }, () => NONE);
      for (let access = start; access < end; access++) {
        if (acts[access] > ATOMIC || fills[threads[access]] === "now") continue;
        fills[threads[access]] = acts[access] !== READ && !page.panels[buffers[access]].is_shared ? "now" : "earlier";
      }
      fills.forEach((fill, thread) => cells.set(this.cellOf({ launch, block, thread }), [{ launch, block, thread }, fill]));
      const [x, y] = [(block % this.across) * this.width, Math.floor(block / this.across) * this.height];
      [left, top] = [Math.min(left, x), Math.min(top, y)];
      [right, bottom] = [Math.max(right, x + this.width), Math.max(bottom, y + this.height)];
    }
    // A grid folds a single row, so one of many blocks is made to look like a longer one.
    const isLong = isFlat && blocks.length > 0 && bottom - top < this.width / 4;
    const window = { x: left, y: top, width: right - left, height: bottom - top };
    const layout = isLong
      ? { width: bottom * this.width, height: 1, window: { x: top * this.width, y: 0, width: window.height * this.width, height: 1 } }
      : { width: this.across * this.width, height: Math.max(bottom, 2), window };
    /** @type {Contents} */
    const contents = {
      fill: (cell) => cells.get(cell)?.[1] ?? "ground",
      pick: (cell) => cells.get(cell)?.slice(0, 1).forEach((who) => pick(/** @type {Who} */ (who))),
    };
    this.launch = launch;
    this.grid = new Grid(byId("thread-map"), layout, contents);
  }

  /** @param {Who} who @returns {number} */
  cellOf({ block, thread }) {
    const x = (block % this.across) * this.width + (thread % this.width);
    const y = Math.floor(block / this.across) * this.height + Math.floor(thread / this.width);
    return y * this.across * this.width + x;
  }
}

/** The first thread that is on the page, of this launch or else of the last. @param {number} [launch] @returns {Who | null} */
function firstThread(launch = page.launches.findLastIndex(({ blocks }) => blocks.length > 0)) {
  const block = page.launches[launch]?.blocks[0];
  return block ? { launch, block: block[0], thread: 0 } : null;
}

class ThreadsView {
  /** @type {ThreadMap | null} */
  map = null;

  constructor() {
    const traced = page.launches.map(({ kernel, blocks }, launch) => {
      return blocks.length > 0 ? [new Option(say("launch", { number: launch + 1, kernel }), String(launch))] : [];
    });
    menu("launches").append(...traced.flat());
    menu("launches").addEventListener("change", () => this.choose(firstThread(Number(menu("launches").value))));
  }

  /** @param {Who | null} who */
  choose(who) {
    chooseThread(who);
    byId("touched").replaceChildren();
    byId("accesses").replaceChildren();
    byId("thread-map").hidden = !who || firstThread(who.launch) === null;
    if (!who || byId("thread-map").hidden) return byId("thread-summary").replaceChildren(say("not-traced"));
    menu("launches").value = String(who.launch);
    if (this.map?.launch !== who.launch) this.map = new ThreadMap(who.launch, (picked) => this.choose(picked));
    const involved = page.incident?.threads.filter(({ launch }) => launch === who.launch) ?? [];
    const map = this.map;
    map.grid.marks = [["extra", involved.map((other) => map.cellOf(other))]];
    map.grid.chosen = map.cellOf(who);

    const { acts } = page.accesses;
    const all = accessesOf(who);
    const used = all.filter((access) => acts[access] <= ATOMIC);
    const isInvolved = involved.some(({ block, thread }) => block === who.block && thread === who.thread);
    const touch = isInvolved ? (page.incident?.touch ?? null) : null;
    const left = isInvolved ? undefined : placeOf(all.find((access) => acts[access] === END) ?? -1)?.line;
    const told = [`${threadName(who)}.`.replace(/^./, (first) => first.toUpperCase())];
    if (touch) {
      const { name, element, width, height, channels, size } = page.panels[touch[0]];
      told.push(say("touch", { name, index: Math.floor(touch[1] / element), count: Math.floor((width * height * channels * size) / element) }));
    } else if (used.length === 0) {
      told.push(say("idle"));
    }
    if (left) told.push(say("left", { line: left }));
    const others = involved.filter((other) => isInvolved && (other.block !== who.block || other.thread !== who.thread));
    byId("thread-summary").replaceChildren(told.join(" "), " ", ...others.map((other) => button(threadName(other), () => this.choose(other))));
    this.showAccesses(used);
    this.showBuffers(used, touch);
    map.grid.draw();
    const faults = isInvolved ? (page.incident?.places ?? []).map((place) => ({ place, mark: "finding" })) : [];
    showLines([...faults, ...notesOf(who).filter(({ mark }) => !isInvolved || mark !== "left")]);
  }

  /** @param {number[]} used */
  showAccesses(used) {
    const { buffers, offsets } = page.accesses;
    for (const [name, accesses] of grouped(used, accessName)) {
      const indices = accesses.map((access) => Math.floor(offsets[access] / page.panels[buffers[access]].element));
      const cells = [button(name, () => showLines([noteOf(accesses[0])])), String(accesses.length), asRanges(indices)];
      byId("accesses").append(make("tr", ...cells.map((cell) => make("td", cell))));
    }
  }

  /** @param {number[]} used @param {number[] | null} touch */
  showBuffers(used, touch) {
    const { acts, buffers, offsets, sizes } = page.accesses;
    const groups = new Map([...(touch ? [/** @type {[number, number[]]} */ ([touch[0], []])] : []), ...grouped(used, (access) => buffers[access])]);
    const figures = [...groups.keys()].map((buffer) => addFigure(byId("touched"), page.panels[buffer].name));
    [...groups].forEach(([buffer, accesses], index) => {
      const panel = page.panels[buffer];
      const grid = new Grid(figures[index], panel, fadedContentsOf(panel));
      const [read, written] = [true, false].map((isRead) => {
        const chosen = accesses.filter((access) => (acts[access] === READ) === isRead);
        return new Set(chosen.flatMap((access) => cellsOf(panel, offsets[access], sizes[access])));
      });
      // An access that is far outside is drawn just outside.
      const end = panel.width * panel.height;
      const margin = 4 * grid.columns;
      const fault = touch?.[0] === buffer ? cellsOf(panel, touch[1], 1).map((cell) => Math.max(-margin, Math.min(cell, end + margin))) : [];
      grid.marks = [["write", written], ["read", read], ["extra", fault]];
      grid.fit([...read, ...written, ...fault, ...fault.map((cell) => Math.max(cell % grid.columns, Math.min(cell, end - grid.columns + (cell % grid.columns))))]);
    });
  }

  show() {
    this.choose(chosenThread ?? firstThread());
  }
}

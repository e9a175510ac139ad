// One block's shared memory, from barrier to barrier.

/**
 * @typedef {{ access: number, meetings: number, isEarly: boolean }} Use `meetings` counts its thread's warp functions.
 * @typedef {{ cells: Map<number, Map<number, Use[]>>, barrier: Place | null }} Phase The uses by buffer and by cell.
 */

/** @param {Who} who @returns {Phase[]} */
function phasesOf(who) {
  const { acts, threads, buffers, offsets, sizes } = page.accesses;
  /** @type {Phase[]} */
  const phases = [];
  /** For each thread. @type {number[][]} */
  const [barriers, meetings] = [[], []];
  for (const access of accessesOfBlock(who)) {
    const [act, thread] = [acts[access], threads[access]];
    const phase = (phases[barriers[thread] ?? 0] ??= { cells: new Map(), barrier: null });
    if (act === BARRIER) {
      phase.barrier ??= placeOf(access);
      barriers[thread] = (barriers[thread] ?? 0) + 1;
    } else if (act === WARP_FUNCTION) {
      meetings[thread] = (meetings[thread] ?? 0) + 1;
    } else if (act !== END && page.panels[buffers[access]].is_shared) {
      const cells = phase.cells.get(buffers[access]) ?? new Map();
      phase.cells.set(buffers[access], cells);
      for (const cell of cellsOf(page.panels[buffers[access]], offsets[access], sizes[access])) {
        if (!cells.has(cell)) cells.set(cell, []);
        cells.get(cell).push({ access, meetings: meetings[thread] ?? 0, isEarly: false });
      }
    }
  }
  const written = new Set();
  for (const [buffer, cells] of phases.flatMap((phase) => [...phase.cells])) {
    for (const [cell, uses] of cells) {
      for (const use of uses) {
        use.isEarly = acts[use.access] !== WRITE && !written.has(`${buffer} ${cell}`);
        if (acts[use.access] === WRITE) written.add(`${buffer} ${cell}`);
      }
    }
  }
  return phases;
}

/** Whether two of these uses of one cell are a race on the lines that the checkers have named. @param {Use[]} uses @returns {boolean} */
function isRace(uses) {
  const { acts, threads } = page.accesses;
  /** @param {Use} one @param {Use} other @returns {boolean} */
  const race = (one, other) => {
    const [own, theirs] = [threads[one.access], threads[other.access]];
    const isOrdered = Math.floor(own / WARP) === Math.floor(theirs / WARP) && one.meetings !== other.meetings;
    const clashes = acts[one.access] === WRITE || acts[one.access] !== acts[other.access];
    return own !== theirs && clashes && !isOrdered;
  };
  return page.races.some(([first, second = first]) => {
    const [these, those] = [first, second].map((place) => uses.filter(({ access }) => isSamePlace(placeOf(access), place)));
    return these.some((one) => those.some((other) => race(one, other)));
  });
}

class SharedView {
  /** @type {Phase[]} */
  phases = [];
  /** The grid of each array. @type {Map<number, Grid>} */
  grids = new Map();
  phase = 0;
  /** @type {Who | null} */
  who = null;

  constructor() {
    byId("earlier-phase").addEventListener("click", () => this.step(this.phase - 1));
    byId("later-phase").addEventListener("click", () => this.step(this.phase + 1));
  }

  /** @param {number} buffer @param {number} cell @param {number} phase @returns {Use[]} */
  usesOf(buffer, cell, phase = this.phase) {
    return this.phases[phase].cells.get(buffer)?.get(cell) ?? [];
  }

  /** @param {number} buffer @param {number} cell @returns {string} */
  fill(buffer, cell) {
    for (let phase = this.phase; phase >= 0; phase--) {
      const isWritten = this.usesOf(buffer, cell, phase).some(({ access }) => page.accesses.acts[access] !== READ);
      if (isWritten) return phase === this.phase ? "now" : "earlier";
    }
    return NONE;
  }

  /** @param {number} phase */
  step(phase) {
    if (!this.who || phase < 0 || phase >= this.phases.length) return;
    this.phase = phase;
    const { acts } = page.accesses;
    const counts = { written: 0, read: 0, unwritten: 0, races: 0 };
    for (const [buffer, grid] of this.grids) {
      /** @param {(uses: Use[]) => boolean} test @returns {number[]} */
      const where = (test) => [...(this.phases[phase].cells.get(buffer) ?? [])].filter(([, uses]) => test(uses)).map(([cell]) => cell);
      const [read, races] = [where((uses) => uses.some(({ access }) => acts[access] !== WRITE)), where(isRace)];
      const unwritten = where((uses) => uses.some(({ isEarly }) => isEarly) && !isRace(uses));
      const marked = new Set([...races, ...unwritten]);
      grid.marks = [["read", read.filter((cell) => !marked.has(cell))], ["missing", unwritten], ["extra", races]];
      counts.written += where((uses) => uses.some(({ access }) => acts[access] !== READ)).length;
      counts.read += read.length;
      counts.unwritten += unwritten.length;
      counts.races += races.length;
    }
    const [before, after] = [phase - 1, phase].map((at, side) => {
      const barrier = this.phases[at]?.barrier;
      return barrier ? say("barrier", { line: barrier.line }) : say(side === 0 ? "phase-start" : "phase-end");
    });
    const block = indexName(this.who.block, page.launches[this.who.launch].grid_dim);
    byId("phase").textContent = say("phase", { block, phase: phase + 1, phases: this.phases.length, before, after });
    byId("phase-counts").textContent = say("phase-counts", counts);
    const all = [...this.phases[phase].cells.values()].flatMap((cells) => [...cells.values()].flat());
    showLines([...grouped(all, ({ access }) => page.accesses.sites[access]).values()].map(([{ access }]) => noteOf(access)));
    const chosen = [...this.grids].find(([, grid]) => grid.chosen !== null);
    if (chosen) this.pick(chosen[0], chosen[1].chosen ?? 0);
    this.grids.forEach((grid) => grid.draw());
  }

  /** @param {number} buffer @param {number} cell */
  pick(buffer, cell) {
    for (const [number, grid] of this.grids) {
      grid.chosen = number === buffer ? cell : null;
      grid.draw();
    }
    const { name, width, height } = page.panels[buffer];
    const index = height > 1 ? `${Math.floor(cell / width)}][${cell % width}` : cell;
    const uses = this.usesOf(buffer, cell);
    // Writes are few and reads may be hundreds, so the writes go first.
    const shown = uses.toSorted((one, other) => Number(page.accesses.acts[one.access] === READ) - Number(page.accesses.acts[other.access] === READ));
    const items = shown.slice(0, 12).map(({ access }) => {
      const [thread, action] = [threadName(makerOf(access)), actionName(page.accesses.acts[access])];
      return make("li", button(say("shared-access", { thread, action, line: placeOf(access)?.line ?? "?" }), () => openThread(makerOf(access))));
    });
    const list = uses.length > 0 ? make("ul", ...items, ...(uses.length > 12 ? [make("li", "…")] : [])) : make("p", say("shared-untouched"));
    byId("cell").replaceChildren(make("code", say("cell", { name, index })), list);
    if (uses.length > 0) showLines(shown.map(({ access }) => noteOf(access)));
  }

  show() {
    this.who = chosenThread ?? firstThread();
    this.phases = this.who ? phasesOf(this.who) : [];
    ["arrays", "cell", "phase-counts"].forEach((id) => byId(id).replaceChildren());
    const buffers = [...new Set(this.phases.flatMap(({ cells }) => [...cells.keys()]))].sort((one, other) => one - other);
    const figures = buffers.map((buffer) => addFigure(byId("arrays"), page.panels[buffer].name));
    this.grids = new Map(buffers.map((buffer, index) => {
      /** @type {Contents} */
      const contents = { fill: (cell) => this.fill(buffer, cell), pick: (cell) => this.pick(buffer, cell) };
      // A few long rows are folded like a single one.
      const { width, height } = page.panels[buffer];
      const row = { width: width * height, height: 1 };
      const layout = width > 32 && width > 16 * height ? { ...row, window: { x: 0, y: 0, ...row } } : page.panels[buffer];
      return [buffer, new Grid(figures[index], layout, contents)];
    }));
    if (buffers.length === 0) {
      this.phases = [];
      return byId("phase").replaceChildren(say("no-shared"));
    }
    // The view opens on the finding's cell, in the first phase in which something is wrong with that.
    const [buffer = -1, offset = 0] = page.incident?.touch ?? [];
    const cell = this.grids.has(buffer) ? cellsOf(page.panels[buffer], offset, 1)[0] : -1;
    /** @param {(uses: Use[]) => boolean} isWrong @returns {number} */
    const firstPhase = (isWrong) => this.phases.findIndex((_, phase) => isWrong(this.usesOf(buffer, cell, phase)));
    const phase = firstPhase((uses) => isRace(uses) || uses.some(({ isEarly }) => isEarly));
    this.step(Math.max(phase, 0));
    if (phase >= 0) this.pick(buffer, cell);
  }
}

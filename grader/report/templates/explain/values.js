// The output beside its reference, and for the chosen value its writer and its inputs.

const [RIGHT, WRONG, UNWRITTEN] = [0, 1, 2];
const CATEGORIES = ["#0072b2", "#e69f00", "#56b4e9", "#8c4a00", "#f0e442", "#7a5195", "#bbbbbb"];
const WRITER_FILLS = [NONE, "earlier", "now", "wrong"];
/** @type {Mark[]} */
const KINDS = ["read", "missing", "extra"];

class ValuesView {
  /** @param {Results} results */
  constructor(results) {
    const { panel, expected } = results;
    this.results = results;
    /** For each kind, where each value's combs start. */
    this.starts = results.comb_counts.map((counts) => {
      const starts = [0, ...counts.map((count) => Math.max(count, 0))];
      addUp(starts);
      return starts;
    });
    this.own = contentsOf(panel, panel.values, expected ?? panel.values?.filter((_, at) => results.states[at] !== UNWRITTEN));
    this.cell = Math.floor(results.chosen / panel.channels);
    this.channel = results.chosen % panel.channels;

    /** @type {View} */
    const view = { scale: 0, x: 0, y: 0, grids: [] };
    /** @param {number} cell */
    const pick = (cell) => this.choose(cell, Math.max(0, this.statesOf(cell).findIndex((state) => state !== RIGHT)));
    const label = this.own.label;
    const yours = new Grid(byId("yours"), panel, { fill: (cell) => this.fill(cell), label, pick }, view);
    byId("expected").hidden = byId("difference").hidden = expected === null;
    /** @param {number} cell @returns {string} */
    const difference = (cell) => ["quiet", "wrong", NONE][this.stateOf(cell)];
    this.grids = [
      yours,
      new Grid(byId("expected"), panel, { ...contentsOf(panel, expected), pick }, view),
      new Grid(byId("difference"), panel, { fill: difference, pick }, view),
    ];
    menu("colouring").addEventListener("change", () => this.recolour());
    this.recolour();
  }

  /** The index in the window's lists of a cell's first value. @param {number} cell @returns {number} */
  firstValue(cell) {
    return inWindow(this.results.panel, cell) * this.results.panel.channels;
  }

  /** @param {number} cell @returns {number[]} */
  statesOf(cell) {
    return this.results.states.slice(this.firstValue(cell), this.firstValue(cell) + this.results.panel.channels);
  }

  /** A pixel counts as never written only if none of its channels is. @param {number} cell @returns {number} */
  stateOf(cell) {
    const states = this.statesOf(cell);
    return states.every((state) => state === states[0]) ? states[0] : WRONG;
  }

  /** @param {number} cell @returns {string} */
  fill(cell) {
    const [value, colouring] = [this.firstValue(cell), menu("colouring").value];
    const [writer, writers] = [this.results.writers[value], this.results.writer_counts[value]];
    if (colouring === "value") return this.stateOf(cell) === UNWRITTEN ? NONE : this.own.fill(cell);
    if (colouring === "writers" || writers === 0) return WRITER_FILLS[Math.min(writers, 3)];
    if (writer < 0) return "quiet";
    const { launch, block, thread } = makerOf(writer);
    const { grid_dim, block_dim } = page.launches[launch];
    const [x, y, z] = unflatten(block, grid_dim);
    const warps = Math.ceil(product(block_dim) / WARP);
    const number = colouring === "block" ? x + 3 * y + z : block * (warps % 7 === 0 ? warps + 1 : warps) + Math.floor(thread / WARP);
    return CATEGORIES[number % CATEGORIES.length];
  }

  recolour() {
    const colouring = menu("colouring").value;
    const entries = colouring === "writers"
      ? ["no-writer", "one-writer", "two-writers", "more-writers"].map((id, count) => [id, WRITER_FILLS[count]])
      : [["no-writer", NONE], ...(colouring === "value" && this.results.expected ? [["wrong", "wrong"], ["right", "quiet"]] : [])];
    const keys = entries.map(([id, fill]) => {
      const entry = make("span", say(id));
      entry.dataset.fill = fill;
      drawKey(entry);
      return entry;
    });
    const hasNote = colouring === "block" || colouring === "warp";
    byId("colour-key").replaceChildren(...keys, hasNote ? say(`by-${colouring}`) : "");
    this.grids[0].draw();
  }

  /** For one kind: the cells of each panel, and how many elements they hold. @param {number} kind @param {number} value @returns {Map<number, { cells: Set<number>, elements: Set<number> }>} */
  marked(kind, value) {
    const [panels, starts, lengths, steps, counts] = this.results.combs[kind];
    const marked = new Map();
    for (let comb = this.starts[kind][value]; comb < this.starts[kind][value + 1]; comb++) {
      const panel = page.panels[panels[comb]];
      if (!marked.has(panels[comb])) marked.set(panels[comb], { cells: new Set(), elements: new Set() });
      const { cells, elements } = marked.get(panels[comb]);
      for (let tooth = 0; tooth < counts[comb]; tooth++) {
        const start = starts[comb] + tooth * steps[comb];
        cellsOf(panel, start, lengths[comb]).forEach((cell) => cells.add(cell));
        cellsOf({ ...panel, channels: 1, size: panel.element }, start, lengths[comb]).forEach((index) => elements.add(index));
      }
    }
    return marked;
  }

  /** @param {number} value */
  showInputs(value) {
    // What a right value seems to miss or to add has done no harm.
    const isRight = this.results.states[value] === RIGHT;
    const kinds = KINDS.map((_, kind) => (kind > 0 && isRight ? new Map() : this.marked(kind, value)));
    const row = byId("inputs");
    row.replaceChildren(this.results.comb_counts[0][value] < 0 && this.results.writer_counts[value] > 0 ? say("reads-unknown") : "");
    const numbers = [...new Set(kinds.flatMap((kind) => [...kind.keys()]))].sort((one, other) => one - other);
    const figures = numbers.map((number) => {
      const [count, missing, extra] = kinds.map((kind) => kind.get(number)?.elements.size ?? 0);
      const more = (missing > 0 ? say("missing", { count: missing }) : "") + (extra > 0 ? say("extra", { count: extra }) : "");
      return addFigure(row, say("reads", { name: page.panels[number].name, count }) + more);
    });
    numbers.forEach((number, index) => {
      const grid = new Grid(figures[index], page.panels[number], fadedContentsOf(page.panels[number]));
      const [read, missing, extra] = kinds.map((kind) => kind.get(number)?.cells ?? new Set());
      grid.marks = [["read", [...read].filter((cell) => !extra.has(cell))], ["missing", missing], ["extra", extra]];
      grid.fit([...read, ...missing]);
    });
  }

  /** @param {number} cell @param {number} channel */
  choose(cell, channel) {
    const { panel, expected, states, writers, writer_counts, chosen } = this.results;
    [this.cell, this.channel] = [cell, channel];
    this.grids.forEach((grid) => (grid.chosen = cell));
    this.grids[0].drawAll();
    const buttons = Array.from({ length: panel.channels > 1 ? panel.channels : 0 }, (_, number) => {
      const choice = button(panel.is_picture ? "RGBA"[number] : String(number), () => {
        this.choose(cell, number);
        /** @type {HTMLElement} */ (byId("channels").children[number]).focus();
      });
      return Object.assign(choice, { ariaPressed: String(number === channel), ariaLabel: say("channel", { number }) });
    });
    byId("channels").replaceChildren(...buttons);

    const value = this.firstValue(cell) + channel;
    const name = panel.height > 1 ? `(${cell % panel.width}, ${Math.floor(cell / panel.width)})` : say("cell", { name: panel.name, index: cell });
    const isUnwritten = writer_counts[value] === 0 && states[value] === UNWRITTEN;
    /** @type {(string | Node)[]} */
    const told = [isUnwritten ? say("never-written", { name }) : say("value", { name, value: panel.values?.[value] ?? "?" })];
    if (expected && states[value] !== RIGHT) told.push(say("should-be", { expected: expected[value] }));
    if (writers[value] >= 0) {
      const who = makerOf(writers[value]);
      told.push(say("written-by", { thread: threadName(who), launch: who.launch + 1, line: placeOf(writers[value])?.line ?? "?" }));
      if (writer_counts[value] > 1) told.push(say("writers", { count: writer_counts[value] }));
      chooseThread(who);
      showLines([noteOf(writers[value]), ...notesOf(who).filter(({ mark }) => mark === "read")]);
    } else {
      const nearest = cell * panel.channels + channel === chosen ? page.nearest : [];
      if (writer_counts[value] > 0) told.push(say("writer-not-shown"));
      if (nearest.length > 0) told.push(say("nearest"), ...nearest.map((who) => button(threadName(who), () => openThread(who))));
      const last = nearest.at(-1);
      chooseThread(last ?? null);
      showLines(last ? notesOf(last).reverse() : []);
    }
    byId("value").replaceChildren(...told.flatMap((part) => [part, " "]));
    this.showInputs(value);
  }

  show() {
    this.choose(this.cell, this.channel);
  }
}

// A canvas that shows cells in rows, which can be zoomed, panned, marked and picked.

/**
 * @typedef {"read" | "write" | "missing" | "extra"} Mark
 * @typedef {{ width: number, height: number, window: Area }} Layout
 * @typedef {{ scale: number, x: number, y: number, grids: Grid[] }} View The cell size, and the cell in the middle.
 * @typedef {{ fill: (cell: number) => string, label?: (cell: number) => string[], pick?: (cell: number) => void }} Contents
 */

const LARGEST_CELL = 72;
/** A fill is a CSS colour, the name of one of the style's colours, or this, which is drawn in stripes. */
const NONE = "none";

/** @param {string} name @returns {string} */
function themed(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** @param {CanvasRenderingContext2D} context @returns {(fill: string) => string | CanvasPattern} */
function paints(context) {
  const tile = new OffscreenCanvas(6, 6);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
  pen.fillStyle = themed("ground");
  pen.fillRect(0, 0, 6, 6);
  pen.fillStyle = themed("stripe");
  for (let step = 0; step < 12; step++) pen.fillRect(step % 6, (11 - step + Math.floor(step / 6)) % 6, 1, 1);
  /** @type {Record<string, string | CanvasPattern>} */
  const known = { [NONE]: context.createPattern(tile, "repeat") ?? "grey" };
  return (fill) => (/^[a-z]+$/.test(fill) ? (known[fill] ??= themed(fill)) : fill);
}

/**
 * Each mark has its own shape and colour, and an edge in the page's colour.
 * @param {CanvasRenderingContext2D} context @param {Mark} mark @param {number[][]} centres @param {number} cell
 */
function drawMarks(context, mark, centres, cell) {
  const size = Math.min(Math.max(cell, mark === "extra" ? 9 : 5), 34);
  const radius = size * { read: 0.2, write: 0.36, missing: 0.32, extra: 0.3 }[mark];
  const path = new Path2D();
  for (const [x, y] of centres) {
    if (mark === "extra") {
      for (const slope of [1, -1]) {
        path.moveTo(x - radius, y - slope * radius);
        path.lineTo(x + radius, y + slope * radius);
      }
    } else if (mark === "write") {
      path.rect(x - radius, y - radius, 2 * radius, 2 * radius);
    } else {
      path.moveTo(x + radius, y);
      path.arc(x, y, radius, 0, 2 * Math.PI);
    }
  }
  const colour = themed({ read: "read", write: "ink", missing: "wrong", extra: "extra" }[mark]);
  for (const [style, width] of /** @type {const} */ ([[themed("ground"), 0.26], [colour, 0.14]])) {
    [context.strokeStyle, context.lineWidth] = [style, size * width];
    context.stroke(path);
  }
  context.fillStyle = colour;
  if (mark === "read") context.fill(path);
}

/** Puts its sample before an entry of a key. @param {HTMLElement} entry */
function drawKey(entry) {
  const canvas = entry.querySelector("canvas") ?? document.createElement("canvas");
  canvas.width = canvas.height = 32;
  entry.prepend(canvas);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(2, 2);
  if (entry.dataset.mark) return drawMarks(context, /** @type {Mark} */ (entry.dataset.mark), [[8, 8]], 16);
  context.fillStyle = paints(context)(entry.dataset.fill ?? NONE);
  context.fillRect(0, 0, 16, 16);
}

class Grid {
  /** @type {[Mark, Iterable<number>][]} */
  marks = [];
  /** @type {number | null} */
  chosen = null;

  /**
   * Grids with one view zoom and pan together.
   * @param {HTMLElement} figure @param {Layout} layout @param {Contents} contents @param {View} [view]
   */
  constructor(figure, { width, height, window }, contents, view = { scale: 0, x: 0, y: 0, grids: [] }) {
    this.contents = contents;
    this.view = view;
    view.grids.push(this);
    // A single row is folded, in lengths that are powers of two.
    const folded = 2 ** Math.ceil(Math.log2(Math.max(32, Math.sqrt(window.width))));
    this.columns = height === 1 ? Math.min(width, folded) : width;
    const [top, bottom] = [window.x, window.x + window.width - 1].map((cell) => Math.floor(cell / this.columns));
    this.area = height === 1 ? { x: 0, y: top, width: this.columns, height: bottom - top + 1 } : window;
    this.cells = height === 1 ? [window.x, window.x + window.width] : [0, width * height];

    const caption = /** @type {HTMLElement} */ (figure.firstElementChild);
    caption.querySelectorAll("button").forEach((old) => old.remove());
    this.canvas = document.createElement("canvas");
    Object.assign(this.canvas, { tabIndex: 0, role: "application", ariaLabel: caption.textContent });
    const [closer, further] = [button("+", () => this.zoom(2)), button("−", () => this.zoom(0.5))];
    [closer.ariaLabel, further.ariaLabel] = [say("zoom-in"), say("zoom-out")];
    caption.append(closer, further, button(say("fit"), () => this.fit([])));
    figure.replaceChildren(caption, this.canvas);
    this.listen();
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  listen() {
    let dragged = 0;
    this.canvas.addEventListener("pointerdown", () => (dragged = 0));
    this.canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (buttons !== 1) return;
      dragged += Math.abs(movementX) + Math.abs(movementY);
      this.view.x -= movementX / this.view.scale;
      this.view.y -= movementY / this.view.scale;
      this.drawAll();
    });
    this.canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const [left, top] = this.corner();
      if (dragged < 4) this.pickAt(Math.floor(left + offsetX / this.view.scale), Math.floor(top + offsetY / this.view.scale));
    });
    // The wheel scrolls the page until the grid has been chosen.
    this.canvas.addEventListener("wheel", (event) => {
      if (document.activeElement !== this.canvas) return;
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.25 : 0.8);
    });
    this.canvas.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      const factor = { "+": 2, "=": 2, "-": 0.5 }[event.key];
      if (event.ctrlKey || event.metaKey || !(step || factor || event.key === "0")) return;
      event.preventDefault();
      if (step) this.move(step, event.shiftKey ? 10 : 1);
      else if (factor) this.zoom(factor);
      else this.fit([]);
    });
  }

  /** @param {number[]} step @param {number} times */
  move([across, down], times) {
    const [x, y] = this.chosen === null ? [this.view.x, this.view.y].map(Math.floor) : this.placeOf(this.chosen);
    if (this.contents.pick) this.pickAt(x + across * times, y + down * times);
    else [this.view.x, this.view.y] = [this.view.x + across * times, this.view.y + down * times];
    const [left, top] = this.corner();
    const [column, row] = this.chosen === null ? [this.view.x, this.view.y] : this.placeOf(this.chosen);
    if (column < left || column + 1 > 2 * this.view.x - left) this.view.x = column + 0.5;
    if (row < top || row + 1 > 2 * this.view.y - top) this.view.y = row + 0.5;
    this.drawAll();
  }

  /** @param {number} x @param {number} y @returns {number | null} */
  cellAt(x, y) {
    const [{ area }, cell] = [this, y * this.columns + x];
    const isInside = x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
    return isInside && cell >= this.cells[0] && cell < this.cells[1] ? cell : null;
  }

  /** @param {number} x @param {number} y */
  pickAt(x, y) {
    const cell = this.cellAt(x, y);
    if (cell !== null) this.contents.pick?.(cell);
  }

  /** A cell outside the buffer has a place too. @param {number} cell @returns {number[]} */
  placeOf(cell) {
    const y = Math.floor(cell / this.columns);
    return [cell - y * this.columns, y];
  }

  /** The place of the canvas's top left corner, in cells. @returns {number[]} */
  corner() {
    const { view, canvas } = this;
    return [view.x - canvas.clientWidth / view.scale / 2, view.y - canvas.clientHeight / view.scale / 2];
  }

  /** @param {number} factor */
  zoom(factor) {
    const { view, area, canvas } = this;
    const smallest = Math.min(canvas.clientWidth / area.width, canvas.clientHeight / area.height, LARGEST_CELL) / 2;
    view.scale = Math.max(smallest, Math.min(view.scale * factor, LARGEST_CELL));
    if (this.chosen !== null) [view.x, view.y] = this.placeOf(this.chosen).map((place) => place + 0.5);
    this.drawAll();
  }

  /** Shows these cells with some around them, or without any the whole grid. @param {number[]} cells */
  fit(cells) {
    const { area, canvas, view } = this;
    let [left, top, right, bottom] = [area.x, area.y, area.x + area.width, area.y + area.height];
    if (cells.length > 0) {
      [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
      for (const [x, y] of cells.map((cell) => this.placeOf(cell))) {
        [left, top] = [Math.min(left, x - 2), Math.min(top, y - 2)];
        [right, bottom] = [Math.max(right, x + 3), Math.max(bottom, y + 3)];
      }
    }
    view.scale = Math.min((canvas.clientWidth - 8) / (right - left), (canvas.clientHeight - 8) / (bottom - top), cells.length > 0 ? 26 : LARGEST_CELL);
    // Near an edge, the view moves inwards so as not to be half empty.
    /** @param {number} from @param {number} to @param {number} start @param {number} length @param {number} pixels @returns {number} */
    const middle = (from, to, start, length, pixels) => {
      const [half, first, last] = [pixels / view.scale / 2, Math.min(from + 1, start), Math.max(to - 1, start + length)];
      return last - first <= 2 * half ? (first + last) / 2 : Math.max(first + half, Math.min((from + to) / 2, last - half));
    };
    view.x = middle(left, right, area.x, area.width, canvas.clientWidth);
    view.y = middle(top, bottom, area.y, area.height, canvas.clientHeight);
    this.drawAll();
  }

  drawAll() {
    this.view.grids.forEach((grid) => grid.draw());
  }

  draw() {
    const { canvas, view } = this;
    if (canvas.clientWidth === 0) return;
    if (!(view.scale > 0)) return this.fit([]);
    [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight].map((side) => side * devicePixelRatio);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.scale(devicePixelRatio, devicePixelRatio);
    const [left, top] = this.corner();
    /** @param {number} cell @returns {number[]} */
    const middle = (cell) => this.placeOf(cell).map((place, axis) => (place + 0.5 - [left, top][axis]) * view.scale);
    this.drawCells(context, left, top);
    for (const [mark, cells] of this.marks) {
      // Marks that would fall on one another are drawn once.
      const centres = new Map([...cells].map(middle).map((at) => [at.map((place) => Math.round(place / 3)).join(), at]));
      drawMarks(context, mark, [...centres.values()], view.scale);
    }
    if (this.chosen === null) return;
    const [[x, y], side] = [middle(this.chosen), Math.max(view.scale, 9)];
    for (const [colour, width] of /** @type {const} */ ([["#fff", 4], ["#000", 2]])) {
      [context.strokeStyle, context.lineWidth] = [colour, width];
      context.strokeRect(x - side / 2, y - side / 2, side, side);
    }
  }

  /** Where cells are smaller than the screen's pixels, one stands for several. @param {CanvasRenderingContext2D} context @param {number} left @param {number} top */
  drawCells(context, left, top) {
    const [{ area, contents }, { scale }, paint] = [this, this.view, paints(context)];
    const [step, gap] = [Math.ceil(1.5 / scale), scale >= 7 ? 1 : 0];
    const right = Math.min(area.x + area.width, 2 * this.view.x - left);
    const bottom = Math.min(area.y + area.height, 2 * this.view.y - top);
    /** @param {number} place @param {number} start @returns {number} */
    const edge = (place, start) => Math.round((place - start) * scale);
    Object.assign(context, { font: "11px ui-monospace, monospace", textAlign: "center", textBaseline: "middle" });
    Object.assign(context, { strokeStyle: "#000", lineWidth: 3, lineJoin: "round" });
    for (let y = Math.max(area.y, Math.floor(top)); y < bottom; y += step) {
      for (let x = Math.max(area.x, Math.floor(left)); x < right; x += step) {
        const cell = this.cellAt(x, y);
        if (cell === null) continue;
        const [across, down] = [edge(x, left), edge(y, top)];
        context.fillStyle = paint(contents.fill(cell));
        context.fillRect(across, down, edge(x + step, left) - across - gap, edge(y + step, top) - down - gap);
        context.fillStyle = "#fff";
        (scale >= 40 ? (contents.label?.(cell) ?? []) : []).forEach((text, row, all) => {
          const at = /** @type {const} */ ([across + scale / 2, down + scale / 2 + 12 * (row - (all.length - 1) / 2), scale - 4]);
          context.strokeText(text, ...at);
          context.fillText(text, ...at);
        });
      }
    }
  }
}

/** The position of a cell among those of the panel's window. @param {Panel} panel @param {number} cell @returns {number} */
function inWindow({ width, window }, cell) {
  return (Math.floor(cell / width) - window.y) * window.width + (cell % width) - window.x;
}

/** A picture is drawn as it is, and other numbers in shades. @param {Panel} panel @param {Values | null} values @param {Values | null} [scaledBy] @returns {Contents} */
function contentsOf(panel, values, scaledBy = values) {
  if (!values) return { fill: () => "quiet" };
  let [least, most] = [Infinity, -Infinity];
  for (const value of scaledBy ?? []) if (typeof value === "number") [least, most] = [Math.min(least, value), Math.max(most, value)];
  /** @param {number} cell @returns {Values} */
  const of = (cell) => values.slice(inWindow(panel, cell) * panel.channels, (inWindow(panel, cell) + 1) * panel.channels);
  /** @param {number} cell @returns {string} */
  const fill = (cell) => {
    const [first, second = first, third = first] = of(cell);
    if (panel.is_picture) return `rgb(${first},${second},${third})`;
    const share = most > least ? (Number(first) - least) / (most - least) : 0.5;
    return Number.isFinite(share) ? `hsl(215 12% ${15 + 75 * Math.max(0, Math.min(share, 1))}%)` : "extra";
  };
  /** @param {number | string} value @returns {string} */
  const short = (value) => (typeof value === "number" && !Number.isInteger(value) ? value.toPrecision(4) : String(value));
  return { fill, label: (cell) => of(cell).slice(0, 4).map(short) };
}

/** The same, faded, so that marks stand out. @param {Panel} panel @returns {Contents} */
function fadedContentsOf(panel) {
  const { fill, label } = contentsOf(panel, panel.values);
  return { fill: (cell) => (panel.values ? `color-mix(in srgb, ${fill(cell).replace("extra", "grey")} 40%, transparent)` : "quiet"), label };
}

/** Adds a figure to a row of them. @param {HTMLElement} row @param {string} caption @returns {HTMLElement} */
function addFigure(row, caption) {
  return row.appendChild(make("figure", make("figcaption", caption)));
}

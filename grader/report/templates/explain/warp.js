// One warp's accesses on one line, over the sectors of global memory or the banks of shared memory.

const [SECTOR, WORD, BANKS] = [32, 4, 32];

/** The pieces, the sectors and the conflicts of these requests together. @param {Iterable<number>} requests @returns {number[]} */
function costOf(requests) {
  return page.requests.map((column) => [...requests].reduce((sum, request) => sum + column[request], 0));
}

/** The lanes that use each word. @param {number[]} accesses @returns {Map<number, number[]>} */
function lanesByWord(accesses) {
  const { offsets, sizes, threads } = page.accesses;
  const uses = accesses.flatMap((access) => {
    const [first, last] = [offsets[access], offsets[access] + sizes[access] - 1].map((offset) => Math.floor(offset / WORD));
    return Array.from({ length: last - first + 1 }, (_, step) => [first + step, threads[access] % WARP]);
  });
  const sorted = uses.sort(([one], [other]) => one - other);
  return new Map([...grouped(sorted, ([word]) => word)].map(([word, all]) => [word, all.map(([, lane]) => lane)]));
}

/** @param {number[] | undefined} lanes @returns {HTMLElement} */
function wordBox(lanes) {
  const box = make("span", lanes ? `${lanes[0]}${lanes.length > 1 ? "+" : ""}` : "");
  return Object.assign(box, { className: lanes ? "used" : "", title: asRanges(lanes ?? []) });
}

/** @param {Map<number, number[]>} words @returns {HTMLElement[]} */
function drawSectors(words) {
  const each = SECTOR / WORD;
  return [...new Set([...words.keys()].map((word) => Math.floor(word / each)))].map((sector) => {
    const boxes = Array.from({ length: each }, (_, word) => wordBox(words.get(sector * each + word)));
    return Object.assign(make("div", make("b", say("sector", { index: sector * SECTOR })), ...boxes), { className: "sector" });
  });
}

/** @param {Map<number, number[]>} words @returns {HTMLElement[]} */
function drawBanks(words) {
  return Array.from({ length: BANKS }, (_, number) => {
    const boxes = [...words].filter(([word]) => word % BANKS === number).map(([, lanes]) => wordBox(lanes));
    return Object.assign(make("div", make("b", String(number)), ...boxes), { className: "bank", title: say("bank", { number }) });
  });
}

class WarpView {
  /** For each line, the accesses of each of its requests. @type {Map<string, number[][]>} */
  lines = new Map();
  visit = 0;

  constructor() {
    menu("warp-lines").addEventListener("change", () => this.step(0));
    byId("earlier-visit").addEventListener("click", () => this.step(this.visit - 1));
    byId("later-visit").addEventListener("click", () => this.step(this.visit + 1));
  }

  /** @param {number} visit */
  step(visit) {
    const visits = this.lines.get(menu("warp-lines").value) ?? [];
    const accesses = visits[visit];
    if (!accesses) return;
    this.visit = visit;
    const isShared = page.panels[page.accesses.buffers[accesses[0]]].is_shared;
    const [requests, sectors, conflicts] = costOf([page.accesses.requests[accesses[0]]]);
    byId("visit").textContent = say("visit", { visit: visit + 1, visits: visits.length });
    byId("request").textContent = say(isShared ? "request-shared" : "request-global", { lanes: accesses.length, requests, sectors, conflicts });
    byId("lanes").replaceChildren(...(isShared ? drawBanks : drawSectors)(lanesByWord(accesses)));
    showLines([noteOf(accesses[0])]);
  }

  /** @param {number} launch */
  showTotals(launch) {
    const { requests, buffers } = page.accesses;
    /** An access of each request. @type {Map<number, number>} */
    const samples = new Map();
    for (const [, start, end] of page.launches[launch].blocks) {
      for (let access = start; access < end; access++) if (requests[access] >= 0) samples.set(requests[access], access);
    }
    for (const [name, accesses] of grouped([...samples.values()], accessName)) {
      const [count, sectors, conflicts] = costOf(accesses.map((access) => requests[access]));
      const isShared = page.panels[buffers[accesses[0]]].is_shared;
      const [forEach, blank] = [((isShared ? conflicts : sectors) / count).toFixed(2), ""];
      const cells = [name, String(count), ...(isShared ? [blank, forEach] : [forEach, blank])];
      byId("totals").append(make("tr", ...cells.map((cell) => make("td", cell))));
    }
  }

  show() {
    const who = chosenThread ?? firstThread();
    ["lanes", "totals", "visit", "warp-lines"].forEach((id) => byId(id).replaceChildren());
    byId("request").textContent = say("no-requests");
    if (!who) return;
    const { threads, requests } = page.accesses;
    const warp = Math.floor(who.thread / WARP);
    const own = accessesOfBlock(who).filter((access) => Math.floor(threads[access] / WARP) === warp && requests[access] >= 0);
    this.lines = grouped([...grouped(own, (access) => requests[access]).values()], ([access]) => accessName(access));
    byId("warp-name").textContent = say("warp", { warp, block: indexName(who.block, page.launches[who.launch].grid_dim) });
    menu("warp-lines").append(...[...this.lines.keys()].map((name) => new Option(name, name)));
    // The view opens on the costliest request, and at best on the finding's line.
    /** @param {number[]} accesses @returns {number} */
    const weight = ([access]) => {
      const [pieces, sectors, conflicts] = costOf([requests[access]]);
      return (sectors + conflicts) / pieces + (page.suspects.some((place) => isSamePlace(place, placeOf(access))) ? 1000 : 0);
    };
    const [worst] = [...this.lines.values()].flat().sort((one, other) => weight(other) - weight(one));
    if (worst) menu("warp-lines").value = accessName(worst[0]);
    this.step(this.lines.get(menu("warp-lines").value)?.indexOf(worst) ?? 0);
    this.showTotals(who.launch);
  }
}

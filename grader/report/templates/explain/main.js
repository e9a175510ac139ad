// The tabs. A view is made when it is first shown, as its grids must know their size.

/** @type {Record<string, () => { show: () => void }>} */
const MAKERS = {
  values: () => new ValuesView(/** @type {Results} */ (page.output)),
  thread: () => new ThreadsView(),
  shared: () => new SharedView(),
  warp: () => new WarpView(),
  timeline: () => new TimelineView(),
};
/** @type {Record<string, { show: () => void }>} */
const views = {};
let shownView = "";

/** @param {string} name */
function openView(name) {
  shownView = name;
  for (const other of Object.keys(MAKERS)) {
    byId(other).hidden = other !== name;
    Object.assign(byId(`tab-${other}`), { ariaSelected: String(other === name), tabIndex: other === name ? 0 : -1 });
  }
  (views[name] ??= MAKERS[name]()).show();
}

/** @param {Who} who */
function openThread(who) {
  chooseThread(who);
  openView("thread");
  byId("tab-thread").focus();
}

function drawKeys() {
  for (const entry of document.querySelectorAll(".key [data-mark], .key [data-fill]")) drawKey(/** @type {HTMLElement} */ (entry));
}

async function start() {
  page = await load();
  byId("tab-values").hidden = page.output === null;
  const names = Object.keys(MAKERS).filter((name) => !byId(`tab-${name}`).hidden);
  names.forEach((name, index) => {
    byId(`tab-${name}`).addEventListener("click", () => openView(name));
    byId(`tab-${name}`).addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: names.length - 1, ArrowRight: 1 }[key];
      if (!step) return;
      openView(names[(index + step) % names.length]);
      byId(`tab-${shownView}`).focus();
    });
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    drawKeys();
    openView(shownView);
  });
  startSource();
  drawKeys();
  chooseThread(page.incident?.threads[0] ?? null);
  openView(page.first_view);
  document.body.dataset.ready = String(Math.round(performance.now()));
}

start();

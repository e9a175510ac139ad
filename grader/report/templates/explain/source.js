// The source beside the views, and the command that stops in the chosen thread.

/** @typedef {{ place: Place | null, mark: string }} Note */

/** The first is the one to look at. @type {Note[]} */
let notes = [];

function drawSource() {
  const [file, list] = [menu("files").value, byId("source")];
  if (list.dataset.file !== file) {
    list.dataset.file = file;
    list.replaceChildren(...(page.files[file] ?? []).map((line) => make("li", line)));
  }
  for (const line of list.querySelectorAll("[data-mark]")) {
    line.removeAttribute("data-mark");
    line.className = "";
  }
  const own = notes.filter(({ place }) => place?.file === file);
  for (const [number, onLine] of grouped(own, ({ place }) => place?.line ?? 0)) {
    const line = /** @type {HTMLElement | undefined} */ (list.children[number - 1]);
    if (!line) continue;
    line.dataset.mark = [...new Set(onLine.map(({ mark }) => say(`mark-${mark}`)))].join(", ");
    if (onLine[0] !== notes[0]) continue;
    line.className = "first";
    const isShown = line.offsetTop > list.scrollTop && line.offsetTop < list.scrollTop + list.clientHeight - 40;
    if (!isShown) list.scrollTop = line.offsetTop - list.clientHeight / 2;
  }
}

/** @param {Note[]} given */
function showLines(given) {
  notes = given.filter(({ place }) => place !== null);
  if (notes[0]?.place) menu("files").value = notes[0].place.file;
  drawSource();
}

/** @param {number} access @returns {Note} */
function noteOf(access) {
  const act = page.accesses.acts[access];
  return { place: placeOf(access), mark: act === READ ? "read" : act === END ? "left" : "write" };
}

/** The lines on which a thread uses memory, and last the one on which it leaves. @param {Who} who @returns {Note[]} */
function notesOf(who) {
  const { acts, sites } = page.accesses;
  const used = accessesOf(who).filter((access) => acts[access] <= ATOMIC || acts[access] === END);
  return [...grouped(used, (access) => sites[access]).values()].map(([access]) => noteOf(access));
}

/** @param {Who | null} who */
function chooseThread(who) {
  chosenThread = who;
  byId("debug").hidden = who === null;
  if (!who) return;
  const { grid_dim, block_dim } = page.launches[who.launch];
  const launch = who.launch > 0 ? ` --launch ${who.launch}` : "";
  const choice = `--block ${parts(who.block, grid_dim).join()} --thread ${parts(who.thread, block_dim).join()}`;
  byId("command").textContent = `grader debug ${page.subject}${launch} ${choice}`;
}

function startSource() {
  menu("files").append(...Object.keys(page.files).map((file) => new Option(file)));
  menu("files").addEventListener("change", drawSource);
  drawSource();
}

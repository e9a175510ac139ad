// One student's work. Whatever a student wrote enters the page as a text node, and never as markup.

/** The index of the submission that is open. @type {number | undefined} */
let current;

/** @param {string} tag @param {string} name Its class. @param {...(Node | string)} children @returns {HTMLElement} */
function element(tag, name, ...children) {
  const made = document.createElement(tag);
  made.className = name;
  made.append(...children);
  return made;
}

/** A part with nothing in it is hidden with its heading. @param {string} id @param {Node[]} children @returns {void} */
function fill(id, children) {
  byId(id).replaceChildren(...children);
  (byId(id).closest("section") ?? byId(id)).hidden = children.length === 0;
}

/** @param {string} name @param {number | string} number @param {string} text @returns {HTMLElement} */
const codeLine = (name, number, text) => element("div", name, element("span", "number", `${number}`), element("span", "text", text));

/** @param {string} title @param {HTMLElement[]} lines @returns {HTMLElement[]} */
function codeBlock(title, lines) {
  const block = element("div", "code");
  for (const line of lines) block.append(line);
  return [element("h3", "", title), block];
}

/** @param {object} file @returns {string[]} */
const linesOf = (file) => file.text.replace(/\r?\n$/, "").split(/\r?\n/);

/** @param {object} file @param {object[]} annotations @returns {HTMLElement[]} */
function annotated(file, annotations) {
  const own = annotations.filter((annotation) => annotation.file === file.name);
  const lines = linesOf(file).flatMap((text, index) => {
    const here = own.filter((annotation) => annotation.line === index + 1);
    const notes = here.map((annotation) => element("p", "annotation", annotation.text));
    return [codeLine(here.length ? "flagged" : "", index + 1, text), ...notes];
  });
  return codeBlock(file.name, lines);
}

/** @param {object} file @returns {HTMLElement[]} */
function changesOf(file) {
  const names = { "+": "added", "-": "removed" };
  const lines = file.changes.map(({ sign, line, text }) => codeLine(names[sign] ?? "", line ?? "", `${sign} ${text}`));
  return lines.length ? codeBlock(file.name, lines) : [];
}

/** @param {object} dossier @param {number[][]} shared Files' indices, each with a line. @returns {HTMLElement} */
function sideOf(dossier, shared) {
  const side = element("div", "");
  dossier.files.forEach((file, index) => {
    const marked = new Set(shared.filter(([own]) => own === index).map(([, line]) => line));
    if (marked.size === 0 && (shared.length > 0 || file.changes.length === 0)) return;
    const lines = linesOf(file).map((text, at) => codeLine(marked.has(at + 1) ? "shared" : "", at + 1, text));
    side.append(...codeBlock(`${dossier.student} · ${file.name}`, lines));
  });
  return side;
}

/** @param {object} dossier @param {object} copy @param {number} rank @returns {HTMLElement} */
function sideBySide(dossier, copy, rank) {
  const other = dossierAt(copy.other);
  const sides = element("div", "sides even", sideOf(dossier, copy.own_lines), sideOf(other, copy.their_lines));
  const details = element("details", "", element("summary", "", `${other.student}: ${copy.words}`), sides);
  details.open = rank === 0;
  return details;
}

/** @param {string} path @returns {string} */
const address = (path) => path.split("/").map(encodeURIComponent).join("/");

/** @param {object} file @returns {HTMLElement} */
function attachment({ name, link }) {
  if (link === null) return element("li", "", name);
  return element("li", "", Object.assign(element("a", "", name), { href: address(link), target: "_blank", rel: "noopener" }));
}

/** @param {object} dossier @returns {HTMLElement} */
function pictures(dossier) {
  const frame = element("iframe", "");
  frame.sandbox = "allow-scripts";
  return Object.assign(frame, { title: byId("frame").dataset.title, src: `${address(dossier.report)}.html#pictures` });
}

/** @returns {void} */
function checkMark() {
  byId("mark").setCustomValidity(hasValidScore(current) ? "" : byId("mark").dataset.wrong);
}

/** @param {object} dossier @returns {void} */
function show(dossier) {
  const { files, annotations } = dossier;
  const position = shownRows().findIndex((row) => Number(row.dataset.index) === current);
  byId("name").textContent = `${dossier.student} · ${dossier.exercise}`;
  byId("standing").textContent = dossier.standing;
  byId("position").textContent = position < 0 ? "" : `${position + 1} ${body.dataset.of} ${shownRows().length}`;
  byId("feedback").href = `${address(dossier.report)}.html`;
  byId("maximum").textContent = `${body.dataset.of} ${dossier.max_score}`;
  byId("mark").placeholder = dossier.checked_score ?? "";
  byId("mark").value = markAt(current).score;
  byId("comment").value = markAt(current).comment;
  checkMark();

  const isPlaced = ({ file, line }) => files.some((own) => own.name === file && line >= 1 && line <= linesOf(own).length);
  const reason = ([stage, points, why, isEarned]) =>
    element("tr", "", element("td", "", stage), element("td", isEarned ? "pass" : "fail", points), element("td", "", why));
  const changes = files.flatMap(changesOf);
  fill("unplaced", annotations.filter((it) => !isPlaced(it)).map(({ text }) => element("p", "finding", text)));
  fill("changes", changes.length || !files.length ? changes : [element("p", "aside", byId("changes").dataset.none)]);
  fill("code", files.flatMap((file) => annotated(file, annotations)));
  fill("flags", dossier.review.map((text) => element("p", "", text)));
  fill("reasons", dossier.reasons.map(reason));
  fill("attachments", dossier.attachments.map(attachment));
  fill("frame", dossier.has_pictures ? [pictures(dossier)] : []);
  fill("copies", dossier.copies.map((copy, rank) => sideBySide(dossier, copy, rank)));
}

/** Shows what the address names, so that a reload and the browser's own Back keep the place. @returns {void} */
function follow() {
  const before = current;
  current = indices.get(new URLSearchParams(location.hash.slice(1)).get("open"));
  byId("overview").hidden = current !== undefined;
  byId("dossier").hidden = current === undefined;
  if (current !== undefined && current !== before) {
    show(dossierAt(current));
    scrollTo(0, 0);
  } else if (current === undefined && before !== undefined) {
    filter();
    body.querySelector(`tr[data-index="${before}"] a`).focus();
  }
}

/** @param {string | undefined} report Without one, the table is shown. @returns {void} */
function openDossier(report) {
  location.hash = report === undefined ? "" : new URLSearchParams({ open: report });
  follow();
}

/** Goes through the table as it is sorted and filtered. @param {number} by @returns {void} */
function step(by) {
  const rows = shownRows();
  const row = rows[rows.findIndex((own) => Number(own.dataset.index) === current) + by];
  if (row) openDossier(row.querySelector("a").dataset.report);
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const whileTyping = {
    Escape: () => event.target.blur(),
    Enter: event.target === byId("mark") ? () => byId("mark").reportValidity() && step(1) : undefined,
  };
  const otherwise = {
    j: () => step(1),
    n: () => step(1),
    k: () => step(-1),
    p: () => step(-1),
    ...(current === undefined
      ? { "/": () => byId("filter").focus() }
      : {
          ArrowRight: () => step(1),
          ArrowLeft: () => step(-1),
          m: () => byId("mark").focus(),
          c: () => byId("comment").focus(),
          Escape: () => openDossier(undefined),
        }),
  };
  const action = (event.target.matches?.("input, textarea, select") ? whileTyping : otherwise)[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});

addEventListener("click", (event) => {
  const link = event.target.closest?.("a.student");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  openDossier(link.dataset.report);
  if (link.closest("#pairs")) byId("copies").scrollIntoView({ block: "center" });
});

for (const id of ["mark", "comment"]) {
  byId(id).addEventListener("input", () => {
    type(current, { score: byId("mark").value, comment: byId("comment").value });
    checkMark();
  });
}
byId("previous").addEventListener("click", () => step(-1));
byId("next").addEventListener("click", () => step(1));
byId("back").addEventListener("click", () => openDossier(undefined));
addEventListener("hashchange", follow);
follow();

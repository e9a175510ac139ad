// The marks and comments that are typed on the class's page. The browser keeps them until `overrides.csv` has them.

/** @typedef {Record<"score" | "comment", string>} Mark */
/** @typedef {Mark & { over: Mark, isDownloaded: boolean }} Draft `over` is what the file said when it was typed. */

/** @param {string} id @returns {HTMLElement} */
const byId = (id) => document.getElementById(id);
const blocks = document.querySelectorAll("script.dossier");
const parsed = new Map();

/** Each is parsed when it is first needed, so that a large class opens at once. @param {number} index @returns {object} */
function dossierAt(index) {
  if (!parsed.has(index)) parsed.set(index, JSON.parse(blocks[index].textContent));
  return parsed.get(index);
}

/** The index of each submission, by the path of its report. @type {Map<string, number>} */
const indices = new Map();
for (const row of document.querySelectorAll("#everyone tr[data-index]")) {
  indices.set(row.querySelector("a").dataset.report, Number(row.dataset.index));
}

/** Drafts are stored one by one, so that two tabs do not undo each other's. @param {string} report @returns {string} */
const storageKey = (report) => `grader:${document.body.dataset.key}:${report}`;
/** @type {Map<string, Draft>} */
const drafts = new Map();

/** @param {string} text @returns {number} NaN unless it is a number, with a decimal point or comma. */
const numberOf = (text) => (/^\s*(\d+[.,]?\d*|[.,]\d+)\s*$/.test(text) ? Number(text.replace(",", ".")) : NaN);

/** @param {Mark} one @param {Mark} other @returns {boolean} */
function isSameMark(one, other) {
  const isSameScore = one.score.trim() === other.score.trim() || numberOf(one.score) === numberOf(other.score);
  return isSameScore && one.comment.trim() === other.comment.trim();
}

/** @param {string} report @param {Draft | null} draft @returns {void} */
function keep(report, draft) {
  if (draft) drafts.set(report, draft);
  else drafts.delete(report);
  try {
    if (draft) localStorage.setItem(storageKey(report), JSON.stringify(draft));
    else localStorage.removeItem(storageKey(report));
  } catch {
    byId("no-storage").hidden = false;
  }
}

/** @returns {void} */
function loadDrafts() {
  for (const [report, index] of indices) {
    try {
      const draft = JSON.parse(localStorage.getItem(storageKey(report)));
      if (!draft) {
        drafts.delete(report);
        continue;
      }
      // A draft ends when the file has it, or when the file has been changed since the draft was downloaded.
      const { stored } = dossierAt(index);
      keep(report, isSameMark(draft, stored) || (draft.isDownloaded && !isSameMark(draft.over, stored)) ? null : draft);
    } catch {
      byId("no-storage").hidden = false;
    }
  }
}

/** @param {number} index @returns {Mark} */
const markAt = (index) => drafts.get(dossierAt(index).report) ?? dossierAt(index).stored;

/** @param {number} index @returns {boolean} */
function hasValidScore(index) {
  const { score } = markAt(index);
  return score.trim() === "" || numberOf(score) <= dossierAt(index).max_score;
}

/** @param {number} index @param {Mark} mark @returns {void} */
function type(index, mark) {
  const { report, stored } = dossierAt(index);
  keep(report, isSameMark(mark, stored) ? null : { ...mark, over: stored, isDownloaded: false });
  byId("downloaded").hidden = true;
  showDrafts();
}

/** A cell that a spreadsheet would take for a formula gets an apostrophe. @param {string} text @returns {string} */
function csvCell(text) {
  const isFormula = /^\s*[=+\-@]/.test(text) && !/^(-|\s*[+-][\d.,]+)$/.test(text);
  const inert = isFormula ? `'${text}` : text;
  return /[",;|\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** All of the overrides: those that the file has, and those that were typed. @returns {string} */
function overridesFile() {
  const rows = [["student", "exercise", "score", "comment", "use"], ...JSON.parse(byId("other-overrides").textContent)];
  for (const index of indices.values()) {
    const { student, exercise, stored } = dossierAt(index);
    const { score, comment } = markAt(index);
    const cells = [score.trim() && String(numberOf(score)), comment.trim(), stored.paths];
    if (cells.some(Boolean)) rows.push([student, exercise, ...cells]);
  }
  return `\ufeff${rows.map((row) => row.map(csvCell).join(",")).join("\n")}\n`;
}

byId("download").addEventListener("click", () => {
  const wrong = [...drafts.keys()].find((report) => !hasValidScore(indices.get(report)));
  if (wrong !== undefined) {
    openDossier(wrong);
    byId("mark").reportValidity();
    return;
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([overridesFile()], { type: "text/csv" }));
  link.download = "overrides.csv";
  link.click();
  for (const [report, draft] of drafts) keep(report, { ...draft, isDownloaded: true });
  byId("downloaded").hidden = false;
});

addEventListener("storage", () => {
  loadDrafts();
  showDrafts();
});

// The table of the class, which sorts and filters.

const table = byId("everyone");
const body = table.tBodies[0];
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** The rows of submissions that the filter lets through, in their order. @returns {HTMLTableRowElement[]} */
const shownRows = () => [...body.rows].filter((row) => !row.hidden && "index" in row.dataset);

/** @param {string} text @returns {string} In lower case, and without accents. */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @returns {void} */
function filter() {
  const [words, kind] = [folded(byId("filter").value).split(/\s+/), byId("kind").value];
  for (const row of body.rows) {
    const text = folded([...row.cells].map((cell) => cell.textContent).join(" "));
    row.hidden = !words.every((word) => text.includes(word)) || (kind !== "" && !row.classList.contains(kind));
  }
  byId("shown").textContent = [...body.rows].filter((row) => !row.hidden).length;
}

/** @param {HTMLTableCellElement} header @returns {void} */
function sortBy(header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of table.tHead.rows[0].cells) other.ariaSort = null;
  header.ariaSort = sign === 1 ? "ascending" : "descending";
  const compare = (one, other) => {
    const [a, b] = [one, other].map((row) => row.cells[header.cellIndex]);
    const score = (cell) => (cell.dataset.value === "" ? -1 : Number(cell.dataset.value));
    return sign * ("value" in a.dataset ? score(a) - score(b) : collator.compare(a.textContent, b.textContent));
  };
  body.append(...[...body.rows].sort(compare));
}

/** Shows in the table what has been typed. @returns {void} */
function showDrafts() {
  for (const row of body.querySelectorAll("tr[data-index]")) {
    const [index, isTyped] = [Number(row.dataset.index), drafts.has(row.querySelector("a").dataset.report)];
    if (!isTyped && !row.classList.contains("typed")) continue;
    row.classList.toggle("typed", isTyped);
    const { checked_score: checked, max_score: maximum } = dossierAt(index);
    const isOwn = markAt(index).score.trim() !== "" && hasValidScore(index);
    const [cell, score] = [row.querySelector(".score"), isOwn ? numberOf(markAt(index).score) : checked];
    const { of, yours, noScore } = body.dataset;
    cell.dataset.value = score ?? "";
    cell.textContent = score === null ? noScore : `${score} ${of} ${maximum}${isOwn ? ` ${yours}` : ""}`;
  }
  byId("unsaved").hidden = drafts.size === 0;
  byId("unsaved").querySelector("b").textContent = drafts.size;
}

for (const header of table.tHead.rows[0].cells) header.addEventListener("click", () => sortBy(header));
for (const id of ["filter", "kind"]) byId(id).addEventListener("input", filter);
loadDrafts();
showDrafts();
filter();

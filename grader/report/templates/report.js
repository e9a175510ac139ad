"use strict";
const REACH = { x: 4, y: 2 };

/** @param {HTMLImageElement} image @returns {Promise<Uint8ClampedArray>} */
async function pixelsOf(image) {
  if (!image.complete) await new Promise((loaded) => image.addEventListener("load", loaded));
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
  const context = canvas.getContext("2d");
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, canvas.width, canvas.height).data;
}

/** @param {HTMLElement} viewer @returns {Promise<void>} */
async function start(viewer) {
  const [width, height] = [Number(viewer.dataset.width), Number(viewer.dataset.height)];
  const slider = viewer.querySelector("input");
  slider.addEventListener("input", () => viewer.style.setProperty("--split", `${slider.value}%`));
  const load = (name) => pixelsOf(viewer.querySelector(name) ?? viewer.querySelector(".expected"));
  const [yours, expected, difference] = await Promise.all([".yours", ".expected", ".difference"].map(load));
  const colour = (pixels, index) => Array.from(pixels.subarray(4 * index, 4 * index + 3));
  // In the difference, right pixels are dim and wrong ones have full red; only unwritten ones add blue.
  const isWrong = (index) => viewer.querySelector(".difference") !== null && difference[4 * index] === 255;
  const table = viewer.querySelector("table");
  let chosen = [0, 0];

  function show(column, row) {
    const clamp = (value, most) => Math.max(0, Math.min(value, most));
    chosen = [clamp(column, width - 1), clamp(row, height - 1)];
    const range = (centre, reach, length) => {
      const first = clamp(centre - reach, length - 2 * reach - 1);
      return Array.from({ length: Math.min(length, 2 * reach + 1) }, (_, step) => first + step);
    };
    const columns = range(chosen[0], REACH.x, width);
    const label = (line, text) => (line.appendChild(document.createElement("th")).textContent = text);
    table.replaceChildren();
    const head = table.insertRow();
    ["", ...columns.map((x) => `x ${x}`)].forEach((text) => label(head, text));
    for (const y of range(chosen[1], REACH.y, height)) {
      const line = table.insertRow();
      label(line, `y ${y}`);
      for (const x of columns) {
        const [cell, index] = [line.insertCell(), y * width + x];
        const [mine, right] = [colour(yours, index), colour(expected, index)];
        const unwritten = isWrong(index) && difference[4 * index + 2] === 255;
        cell.textContent = isWrong(index) ? `${unwritten ? viewer.dataset.unwritten : mine}\n${right}` : `${mine}`;
        cell.style.background = `rgb(${mine})`;
        cell.style.color = 0.3 * mine[0] + 0.6 * mine[1] + 0.1 * mine[2] > 100 ? "#000" : "#fff";
        cell.classList.toggle("wrong", isWrong(index));
        cell.classList.toggle("chosen", x === chosen[0] && y === chosen[1]);
      }
    }
    viewer.style.setProperty("--x", `${(100 * (chosen[0] + 0.5)) / width}%`);
    viewer.style.setProperty("--y", `${(100 * (chosen[1] + 0.5)) / height}%`);
  }

  for (const stack of viewer.querySelectorAll(".stack")) {
    stack.addEventListener("click", (event) => {
      const box = stack.getBoundingClientRect();
      show(Math.floor(((event.clientX - box.left) / box.width) * width), Math.floor(((event.clientY - box.top) / box.height) * height));
    });
  }
  table.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    show(chosen[0] + step[0], chosen[1] + step[1]);
  });
  let first = 0;
  while (first < width * height && !isWrong(first)) first++;
  first %= width * height;
  show(first % width, Math.floor(first / width));
}

document.querySelectorAll(".viewer").forEach(start);
for (const link of document.querySelectorAll(".finding a")) {
  link.addEventListener("click", () => (document.getElementById(link.getAttribute("href").slice(1)).open = true));
}

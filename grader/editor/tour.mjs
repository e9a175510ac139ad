// Uses the extension in code-server and Chromium as a student would, and fails at the first thing that is amiss.
// Usage: node tour.mjs CHROMIUM ADDRESS LAB [FOLDER_FOR_SCREENSHOTS]
// The lab is the bundled course, with hosts of either kind. tp0 is at its stage `third`, and has a launch.json.

import { renameSync } from "node:fs";
import { chromium } from "playwright-core";

const [executablePath, address, lab, screenshots] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1500, height: 1000 } });
page.setDefaultTimeout(120_000);

/** @type {(name: string) => Promise<unknown>} */
const passed = async (name) => {
  console.log(`ok: ${name}`);
  return screenshots && page.screenshot({ path: `${screenshots}/${name.replaceAll(" ", "-")}.png` });
};

/** @type {(selector: string, text: string | RegExp) => import("playwright-core").Locator} */
const shown = (selector, text) => page.locator(selector).filter({ hasText: text, visible: true }).first();

/** @type {(words: string, entry: string) => Promise<void>} */
async function pick(words, entry) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(words);
  await shown(".quick-input-list .monaco-list-row", entry).click();
}

/** @type {(name: string) => Promise<void>} */
const command = (name) => pick(`>${name}`, name);

/** @type {(exercise: string, line: number) => Promise<void>} */
async function openKernel(exercise, line) {
  await pick(`exercises/${exercise}/kernel.cu:${line}`, "kernel.cu");
  await shown(".breadcrumbs-control", exercise).waitFor();
}

/** Waits for an element in any webview. @type {(selector: string) => Promise<import("playwright-core").Locator>} */
async function inWebview(selector) {
  for (let turn = 0; turn < 600; turn++) {
    for (const frame of page.frames()) {
      const found = frame.locator(selector).first();
      if (await found.isVisible().catch(() => false)) return found;
    }
    await page.waitForTimeout(200);
  }
  throw new Error(`no webview has ${selector}`);
}

/** @type {(kernel: string, line?: number) => Promise<void>} */
async function stopsIn(kernel, line) {
  await shown(".debug-call-stack .stack-frame", new RegExp(`${kernel}.*kernel\\.cu\\s*${line ?? ""}`)).waitFor();
  await page.locator(".debug-top-stack-frame-line").first().waitFor({ state: "attached" });
}

async function stopDebugging() {
  await page.locator(".debug-toolbar .codicon-debug-stop").click();
  await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
}

try {
  await page.goto(`${address}/?folder=${encodeURIComponent(lab ?? "")}`);
  await page.locator('.activitybar a[aria-label="grader"]').click();
  await shown(".monaco-list-row", "past-the-end").waitFor();
  await shown(".monaco-list-row", "kernel.cu").click();
  await page.locator(".view-lines").first().click();
  await passed("the labs are listed");

  await page.keyboard.press("Control+End");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Control+s");
  await page.locator(".squiggly-error").first().waitFor({ state: "attached" });
  await command("View: Focus Problems");
  await shown(".markers-panel .monaco-list-row", "one past its").waitFor();
  await shown(".markers-panel .monaco-list-row", /host\..*allocated at this line/).waitFor();
  await shown(".monaco-list-row", /vector-add.*stage 1 of 4/).waitFor();
  await passed("a save shows the finding");

  await openKernel("vector-add", 1);
  await page.keyboard.press("Control+.");
  await shown(".action-widget .monaco-list-row", "Show the next hint").waitFor();
  await page.keyboard.press("Enter");
  await shown(".notification-list-item", "Hint 2 of 3").waitFor();
  await passed("the next hint is a code action");

  await command("Notifications: Clear All Notifications");
  await page.keyboard.press("Control+j");
  await openKernel("tp0", 1);
  await command("grader: Show the pictures");
  await inWebview("img.difference");
  await shown(".monaco-list-row", /tp0.*stage 4 of 6/).waitFor();
  await passed("the pictures are beside the code");
  await (await inWebview("#explanation")).click();
  await inWebview("#yours canvas");
  await passed("so is the page of explain");

  await command("View: Close All Editors");
  await openKernel("tp0", 1);
  await page.keyboard.press("F5");
  await stopsIn("gpuBlur");
  await passed("F5 stops in the kernel with launch.json");
  await stopDebugging();

  renameSync(`${lab}/.vscode/launch.json`, `${lab}/.vscode/launch.old`);
  await command("View: Close All Editors");
  await openKernel("heat", 1);
  await command("Debug: Select and Start Debugging");
  await shown(".quick-input-list .monaco-list-row", "Add Configuration").waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.press("F5");
  await stopsIn("heatStep", 14);
  await shown(".debug-variables .monaco-list-row", /width\s*=\s*75/).waitFor();
  await passed("F5 stops at the fault without launch.json");
  await stopDebugging();

  await openKernel("heat", 6);
  await page.keyboard.press("F9");
  await page.keyboard.press("F5");
  await stopsIn("heatStep", 6);
  await page.keyboard.press("F10");
  await stopsIn("heatStep", 7);
  await passed("F5 stops at a breakpoint and F10 steps");
  await stopDebugging();
} catch (error) {
  if (screenshots) await page.screenshot({ path: `${screenshots}/failure.png` });
  throw error;
} finally {
  await browser.close();
}

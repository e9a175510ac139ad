// The pages of `grader check --html` and `grader explain --html`, beside the code.

import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { type Exercise, run } from "./grader";

/** A webview follows no link to a file, so the report's link to the other page asks the extension. */
const LINK = `<script>
const editor = acquireVsCodeApi();
document.getElementById("explanation")?.addEventListener("click", (event) => {
  event.preventDefault();
  event.stopPropagation();
  editor.postMessage("explain");
});
document.getElementById("_defaultStyles")?.remove();
document.documentElement.style.colorScheme = "light dark";
document.documentElement.style.background = "Canvas";
</script>`;

function asPage(text: string): string {
  return `<pre style="white-space: pre-wrap">${text.replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</pre>`;
}

/** One panel, which shows one command's page for one exercise at a time. */
export class Page {
  private panel?: vscode.WebviewPanel;
  private exercise?: Exercise;
  private running?: AbortController;

  constructor(
    private readonly command: "check" | "explain",
    private readonly onLink: (exercise: Exercise) => void,
  ) {}

  async show(exercise: Exercise): Promise<void> {
    this.exercise = exercise;
    if (!this.panel) {
      const place = { viewColumn: vscode.ViewColumn.Two, preserveFocus: true };
      this.panel = vscode.window.createWebviewPanel("grader", "", place, { enableScripts: true, retainContextWhenHidden: true });
      this.panel.onDidDispose(() => {
        this.panel = undefined;
        this.running?.abort();
      });
      this.panel.webview.onDidReceiveMessage(() => this.exercise && this.onLink(this.exercise));
    }
    this.panel.title = `grader ${this.command} ${exercise.name}`;
    this.panel.webview.html = asPage(`${vscode.l10n.t("Checking {0}", exercise.name)}…`);
    this.panel.reveal(undefined, true);
    await this.refresh(exercise);
  }

  /** Does nothing unless the panel is open for this exercise. */
  async refresh({ lab, name }: Exercise): Promise<void> {
    if (!this.panel || this.exercise?.lab !== lab || this.exercise.name !== name) return;
    this.running?.abort();
    const { signal } = (this.running = new AbortController());
    const folder = await mkdtemp(path.join(tmpdir(), "grader-page-"));
    try {
      const file = path.join(folder, "page.html");
      const { stdout, stderr } = await run(lab, [this.command, name, "--html", file], signal);
      // Where there is no page, the grader has said why.
      const page = await readFile(file, "utf8").catch(() => asPage(stdout + stderr));
      if (this.panel && !signal.aborted) this.panel.webview.html = page + LINK;
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}

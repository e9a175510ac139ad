// The list of exercises, each with its instructions, files and stages.

import * as path from "node:path";
import * as vscode from "vscode";
import { run } from "./grader";

/** A row of `grader list --json`. */
interface Row {
  name: string;
  title: string;
  current: boolean;
  passed: boolean | null;
  stage: string | null;
  standing: string;
  stages: string[];
  editable: string[];
  readme: string;
}

type Item = vscode.TreeItem & { children?: Item[] };

const DONE = new vscode.ThemeIcon("pass-filled", new vscode.ThemeColor("testing.iconPassed"));
const FAILING = new vscode.ThemeIcon("error", new vscode.ThemeColor("testing.iconFailed"));
const AHEAD = new vscode.ThemeIcon("circle-large-outline");

function itemOf(lab: string, row: Row): Item {
  const uriOf = (name: string): vscode.Uri => vscode.Uri.file(path.join(lab, "exercises", row.name, name));
  const instructions = {
    label: vscode.l10n.t("Instructions"),
    iconPath: new vscode.ThemeIcon("book"),
    command: { title: "", command: "markdown.showPreview", arguments: [uriOf(row.readme)] },
  };
  const files = row.editable.map((name) => ({
    label: name,
    resourceUri: uriOf(name),
    command: { title: "", command: "vscode.open", arguments: [uriOf(name)] },
  }));
  const reached = row.passed ? row.stages.length : row.stages.indexOf(row.stage ?? "");
  const stages = row.stages.map((label, index) => ({
    label,
    iconPath: index < reached ? DONE : index === reached ? FAILING : AHEAD,
  }));
  return {
    id: row.name,
    label: row.name,
    description: row.standing,
    tooltip: row.title,
    iconPath: row.passed === null ? AHEAD : row.passed ? DONE : FAILING,
    collapsibleState: row.current ? vscode.TreeItemCollapsibleState.Expanded : vscode.TreeItemCollapsibleState.Collapsed,
    children: [instructions, ...files, ...stages],
  };
}

export class Labs implements vscode.TreeDataProvider<Item> {
  readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(private readonly lab: string | undefined) {}

  getTreeItem(item: Item): Item {
    return item;
  }

  async getChildren(item?: Item): Promise<Item[]> {
    const lab = this.lab;
    if (item || !lab) return item?.children ?? [];
    const listed: { exercises?: Row[]; error?: string } = JSON.parse((await run(lab, ["list", "--json"])).stdout);
    return listed.exercises?.map((row) => itemOf(lab, row)) ?? [{ label: listed.error, tooltip: listed.error }];
  }
}

// The debug adapter: Eclipse's for gdb, which here can also start in the thread that matters.

import { readdirSync } from "node:fs";
import * as path from "node:path";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { GDBDebugSession } from "cdt-gdb-adapter/dist/desktop/GDBDebugSession";
import type { LaunchRequestArguments } from "cdt-gdb-adapter/dist/types/session";

type Launch = LaunchRequestArguments & { reason?: string };

/** `ConfiguringState.DONE`, which the package does not export. */
const CONFIGURED = 4;

class Session extends GDBDebugSession {
  private launch: Launch = {};
  /** The way to a thread has many stops, of which the editor is told only the last. */
  private isOnRoute = false;

  constructor() {
    super();
  }

  protected override spawn(launch: Launch): Promise<void> {
    this.launch = launch;
    // A Rust host loads its kernel only once it runs.
    this.gdb.getBreakpointOptions = async (_, options) => ({ ...options, pending: true });
    if (path.basename(launch.gdb ?? "").startsWith("cuda-gdb")) this.keepFocusOnTheGpu();
    return super.spawn(launch);
  }

  /** To cuda-gdb, `--thread` names a thread of the host, and takes the focus off the kernel's. `--frame` needs `--thread`. */
  private keepFocusOnTheGpu(): void {
    const send = this.gdb.sendCommand.bind(this.gdb);
    this.gdb.sendCommand = <T>(command: string): Promise<T> => {
      const frame = /^-.* --frame (\d+)/.exec(command)?.[1];
      // gdb takes its commands in order, and the next one fails too if this does.
      if (frame) send(`-stack-select-frame ${frame}`).catch(() => {});
      return send<T>(command.replace(/ --(thread|frame) \d+/g, ""));
    };
  }

  protected override handleGDBStopped(result: unknown): void {
    if (!this.isOnRoute) super.handleGDBStopped(result);
  }

  protected override handleGDBResume(result: unknown): void {
    if (!this.isOnRoute) super.handleGDBResume(result);
  }

  /** The base class offers this request and does nothing for it, so that Stop would need a second click. */
  protected override terminateRequest(response: DebugProtocol.TerminateResponse): void {
    this.sendResponse(response);
    this.end();
  }

  /** With breakpoints of the student's own, the program just runs to the first of those. */
  protected override async configurationDoneRequest(
    response: DebugProtocol.ConfigurationDoneResponse,
    given: DebugProtocol.ConfigurationDoneArguments,
  ): Promise<void> {
    try {
      const listed = await this.gdb.sendCommand<{ BreakpointTable: { body: unknown[] } }>("-break-list");
      if (listed.BreakpointTable.body.length > 0) return await super.configurationDoneRequest(response, given);
      this.configuringState = CONFIGURED;
      this.pauseCount = 0;
      this.sendResponse(response);
      await this.followRoute();
    } catch (error) {
      this.say(String(error));
      this.end();
    }
  }

  /** Runs the scripts that `grader debug --prepare` has left beside the program. */
  private async followRoute(): Promise<void> {
    const folder = path.dirname(this.launch.program ?? "");
    const scripts = readdirSync(folder).filter((name) => /^route-\d\.gdb$/.test(name));
    this.isOnRoute = true;
    for (const name of scripts.sort()) {
      await this.gdb.sendCommand(`source ${path.join(folder, name)}`).catch((error: unknown) => this.say(String(error)));
    }
    // gdb answers this only once the scripts have ended.
    const threads = await this.gdb.sendCommand<{ "current-thread-id"?: string }>("-thread-info");
    this.isOnRoute = false;
    if (this.launch.reason) this.say(this.launch.reason);
    const stopped = threads["current-thread-id"];
    if (stopped) this.sendStoppedEvent("entry", Number(stopped), true);
    else this.end();
  }

  private say(text: string): void {
    this.sendEvent({ seq: 0, type: "event", event: "output", body: { category: "console", output: `${text}\n` } });
  }

  private end(): void {
    this.sendEvent({ seq: 0, type: "event", event: "terminated" });
  }
}

Session.run(Session);

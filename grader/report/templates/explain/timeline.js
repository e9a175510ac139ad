// The host's calls, with a column for each stream.

class TimelineView {
  constructor() {
    const streams = Math.max(0, ...page.calls.map(({ stream }) => stream ?? 0)) + 1;
    const names = Array.from({ length: streams }, (_, number) => (number === 0 ? say("default-stream") : say("stream", { number })));
    byId("streams").append(...["", say("host"), ...names].map((name) => make("th", name)));
    for (const { kind, text, stream, place, launch } of page.calls) {
      const cells = Array.from({ length: streams + 2 }, () => make("td"));
      cells[0].append(place ? `${place.file}:${place.line}` : "");
      cells[(stream ?? -1) + 2].append(button(text, () => {
        if (launch !== null) chooseThread(firstThread(launch) ?? chosenThread);
        showLines([{ place, mark: "call" }]);
      }));
      const isSuspect = page.suspects.some((suspect) => isSamePlace(suspect, place));
      byId("calls").append(Object.assign(make("tr", ...cells), { className: isSuspect ? `${kind} suspect` : kind }));
    }
  }

  show() {
    showLines(page.suspects.map((place) => ({ place, mark: "finding" })));
    document.querySelector("#calls .suspect")?.scrollIntoView({ block: "nearest" });
  }
}

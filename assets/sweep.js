// Drives a sweep from the browser, a slice at a time, and opens its points. Stop just stops asking.
(() => {
  const commons = (window.commons ??= {});
  const byId = (id) => document.getElementById(id);
  const count = (number) => number.toLocaleString("en");
  const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
  let status = null;
  let running = null; // true or false once the user has pressed Run or Stop for this sweep
  let saving = false;
  let cursor = null;
  let focused = null;

  const ask = (wish) => commons.set("sweep-request", { wish, revision: commons.nextRevision() });
  const isFresh = () => status !== null && commons.isCurrent(status.revisions);
  const goesOn = () => status.done < status.size && (running ?? status.goes_on_unasked);

  function proceed() {
    const wish = saving ? "download" : goesOn() ? "advance" : null;
    const [done, size] = saving ? [status.ready_to_save, status.done] : [status.done, status.size];
    byId("sweep-run").classList.toggle("shown", done < size);
    byId("sweep-run").dataset.state = wish ? "working" : done < size ? "stopped" : "done";
    byId("sweep-button").textContent = wish ? "Stop" : done ? "Run to the end" : "Run the sweep";
    byId("sweep-sentence").setAttribute("aria-busy", Boolean(wish));
    byId("sweep-download").disabled = !status.done;
    Object.assign(byId("sweep-progress"), { max: size, value: done });
    const purpose = saving ? " of the other strategies, for the file" : "";
    byId("sweep-count").textContent = `${count(done)} of ${count(size)} points${purpose}`;
    if (wish && isFresh()) ask(wish);
  }

  document.addEventListener("commons:open", () => {
    status = running = cursor = focused = null;
    saving = false;
  });

  Object.assign((commons.commands ??= {}), {
    sweep() {
      if (!status) return;
      running = !saving && !goesOn();
      saving = false;
      proceed();
    },
    "sweep-download"() {
      if (!status || document.body.matches(".out-of-date")) return;
      saving = true;
      proceed();
    },
  });

  const open = (place) => isFresh() && commons.set("sweep-pick", { place, revision: commons.nextRevision() });

  document.addEventListener("keydown", (event) => {
    if (event.target.id !== "sweep-picture" || !status || event.altKey || event.ctrlKey || event.metaKey) return;
    const move = MOVES[event.key];
    if (!move && !(event.key === "Enter" && cursor)) return;
    event.preventDefault();
    const axes = status.values.map((values) => [...values].sort((a, b) => a - b));
    cursor = axes.map(({ length }, axis) => {
      const index = cursor ? cursor[axis] + (move?.[axis] ?? 0) * (event.shiftKey ? 10 : 1) : length >> 1;
      return Math.max(0, Math.min(index, length - 1));
    });
    const place = axes.map((values, axis) => values[cursor[axis]]);
    if (!move) return open(place);
    const graph = event.target.querySelector(".js-plotly-plot");
    Plotly.Fx.unhover(graph);
    Plotly.Fx.hover(graph, { xval: place[0], yval: place[1] ?? 0 }, place.length > 1 ? "xy" : "xy2");
    const lines = [...graph.querySelectorAll(".hoverlayer .line")].map((line) => line.textContent.replace("● ", ""));
    byId("sweep-reading").textContent = lines.join(". ") || `${place.join(", ")}. Not computed yet`;
  });

  document.addEventListener("focusin", ({ target }) => (focused = target.closest("#sweep-form") && target.id));

  Object.assign((window.dash_clientside.sweep ??= {}), {
    drawn(latest) {
      if (!commons.isCurrent(latest.revisions) || !byId("sweep-run")) return;
      if (String(latest.job) !== String(status?.job)) [running, saving, cursor] = [null, false, null];
      if (latest.wish === "download" && latest.ready_to_save === latest.done) saving = false;
      status = latest;
      proceed();
    },
    // New controls have lost the keyboard's place, and any message that stood beside the old ones.
    rebuilt() {
      setTimeout(() => {
        if (focused && document.activeElement === document.body) byId(focused)?.focus({ preventScroll: true });
        if (document.body.matches(".out-of-date") && byId("sweep-run")) ask("draw");
      }, 50);
    },
    clicked(click) {
      const point = click?.points[0];
      if (point) open([point.x, point.y]);
    },
    picked({ refused, fragment, draft }) {
      if (refused) return commons.notify(refused);
      commons.go(`./#${fragment ?? ""}`, { saved: draft ? { draft } : null });
    },
  });
})();

// Drives a long run from the browser, a slice at a time. Stop just stops asking.
(() => {
  const commons = (window.commons ??= {});
  const PAUSE_BEFORE_PROOF = 350;
  let receipt = null;
  let running = null; // true or false once the user has pressed Run or Stop for this scenario
  let next = null;

  const ask = (wish) => commons.set("run-request", { wish, revision: commons.nextRevision() });
  const goesOn = () => !receipt.finished && (running ?? receipt.goes_on_unasked);

  function proceed() {
    clearTimeout(next);
    const bar = document.getElementById("long-run");
    if (!bar) return;
    const unfinished = !receipt.finished;
    bar.classList.toggle("shown", unfinished);
    document.getElementById("run-button").textContent = goesOn() ? "Stop" : "Run to the end";
    Object.assign(document.getElementById("run-progress"), { max: receipt.steps, value: receipt.step });
    const [step, steps] = [receipt.step, receipt.steps].map((count) => count.toLocaleString("en"));
    document.getElementById("run-status").textContent = `${step} of ${steps} steps`;
    document.body.dataset.run = receipt.wants_proof || goesOn() ? "working" : unfinished ? "stopped" : "done";
    if (receipt.wants_proof) next = setTimeout(ask, PAUSE_BEFORE_PROOF, "prove");
    else if (goesOn()) ask("advance");
  }

  for (const change of ["commons:edit", "commons:open"]) {
    document.addEventListener(change, () => {
      clearTimeout(next);
      if (receipt?.revision === commons.state.revisions.draft && change === "commons:edit") return;
      running = null;
      document.body.dataset.run = "working";
    });
  }

  (commons.commands ??= {}).run = () => {
    running = !goesOn();
    proceed();
  };

  Object.assign((window.dash_clientside.explore ??= {}), {
    ran(latest) {
      if (latest?.revision !== commons.state.revisions.draft) return;
      receipt = latest;
      proceed();
    },
    clicked(click) {
      if (click?.xvals) commons.act(["start_at", click.xvals[0], click.yvals[0]]);
    },
  });
})();

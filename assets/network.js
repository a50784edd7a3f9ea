// The server keeps nothing, so any request can be sent again: when it is busy, restarting, or a worker died.
(() => {
  const commons = (window.commons ??= {});
  const send = window.fetch.bind(window);
  const UNREACHABLE = "The server does not answer. Trying again; your entries are kept.";
  const ATTEMPTS_WHILE_UNREACHABLE = 20;
  const latest = new Map();
  const waiting = new Map();
  let edits = 0;

  commons.requestsUnderWay = () => latest.size;

  function say(request, text) {
    if (text) waiting.set(request, text);
    else waiting.delete(request);
    let line = document.getElementById("waiting");
    if (!line) line = document.body.appendChild(commons.element("div", { id: "waiting", role: "status" }));
    line.textContent = [...waiting.values()][0] ?? "";
  }

  async function insist(url, request, purpose, isEdit) {
    const giveUp = (cause) => commons.problems.show({ field: "", cause, isEdit });
    for (let attempt = 0, failures = 0; latest.get(purpose) === request; attempt++) {
      let reason = null;
      try {
        const reply = await send(url, request);
        const body = await reply.clone().text(); // a worker may also die halfway through its reply
        if (reply.ok) return reply;
        reason = reply.headers.get("content-type")?.includes("json") ? JSON.parse(body) : {};
        if (![502, 503, 504].includes(reply.status)) {
          giveUp(reason.refused ?? `The server refused this (error ${reply.status}). Your entries are kept.`);
          break;
        }
      } catch {
        // No connection: the same as a gateway's error.
      }
      if (!reason?.waiting && ++failures > ATTEMPTS_WHILE_UNREACHABLE) {
        giveUp("The server does not answer. Your entries are kept: change anything to try again.");
        break;
      }
      if (attempt > 1 || !reason?.waiting) say(request, reason?.waiting ?? UNREACHABLE);
      await new Promise((resume) => setTimeout(resume, Math.min(150 * (attempt + 1), 1500) * (0.5 + Math.random())));
    }
    return new Response(null, { status: 204 }); // which Dash reads as "no update"
  }

  window.fetch = async (url, request) => {
    if (!String(url).includes("_dash-update-component")) return send(url, request);
    const { output, changedPropIds } = JSON.parse(request.body);
    const isEdit = changedPropIds.some((id) => id === "draft.data" || id === "options.data");
    latest.set(output, request);
    edits += isEdit;
    try {
      return await insist(url, request, output, isEdit);
    } finally {
      say(request, null);
      if (latest.get(output) === request) latest.delete(output);
      // The delay lets Dash apply this reply, which it would drop if the next request came first.
      if (isEdit) setTimeout(() => --edits || document.dispatchEvent(new Event("commons:answered")), 30);
    }
  };
})();

// The page's state (the scenario's draft and the view options), and the address that holds it.
(() => {
  const commons = (window.commons ??= {});
  const root = () => JSON.parse(document.getElementById("_dash-config").textContent).requests_pathname_prefix;
  const state = (commons.state = { draft: null, options: {}, revisions: { draft: 0, options: 0 } });
  let revision = 0;
  let page = null;
  let fragment = "";
  let lastValid = null;
  let startsEntry = false; // whether the next address is a new entry in the history, or replaces this one
  let leaveAddress = false;
  let writing = null;
  const standsAlone = new Set(); // pages that bring their own scenarios, so their address needs none

  commons.set = (store, data) => window.dash_clientside.set_props(store, { data });
  commons.nextRevision = () => ++revision;
  commons.isCurrent = (revisions) => Object.entries(revisions).every(([store, n]) => state.revisions[store] === n);

  function address(path = page, options = state.options) {
    const query = new URLSearchParams(options).toString();
    return root() + path + (query ? `?${query}` : "") + (fragment && !standsAlone.has(path) ? `#${fragment}` : "");
  }

  // A scenario that is not in the address lives in the history entry, so that reload and Back still restore it.
  const entry = () => (fragment && !standsAlone.has(page) ? null : { draft: lastValid });

  commons.writeAddress = () => {
    clearTimeout(writing);
    if (leaveAddress || page === null) return;
    const changed = !fragment || address() !== location.pathname + location.search + location.hash;
    history[changed && startsEntry ? "pushState" : "replaceState"](entry(), "", address());
    if (changed) startsEntry = false;
  };

  function writeSoon() {
    clearTimeout(writing);
    if (startsEntry) commons.writeAddress();
    else writing = setTimeout(commons.writeAddress, 150); // Safari limits how often the address may change
  }

  commons.beginEdit = () => {
    commons.writeAddress();
    startsEntry = true;
    leaveAddress = false;
  };

  commons.publish = (store) => {
    state.revisions[store] = commons.nextRevision();
    commons.problems.expire();
    commons.set(store, { ...structuredClone(state[store]), revision });
    if (store === "draft") document.dispatchEvent(new Event("commons:edit"));
  };

  commons.setOptions = (changes) => {
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) delete state.options[name];
      else state.options[name] = value;
    }
    commons.publish("options");
    commons.applyPresentation();
    writeSoon();
  };

  function openAddress(keepDraft = false) {
    clearTimeout(writing);
    startsEntry = false;
    commons.set("route", {
      page: location.pathname.slice(root().length).replace(/\/$/, ""),
      options: Object.fromEntries(new URLSearchParams(location.search)),
      fragment: location.hash.slice(1),
      draft: keepDraft ? lastValid : history.state?.draft,
      keep_draft: keepDraft,
      revision: commons.nextRevision(),
    });
  }

  // Open an address of this dashboard without loading it afresh. A presentation goes on there.
  commons.go = (to, { keepDraft = false, saved = null } = {}) => {
    const url = new URL(to, location.href);
    if (state.options.present) url.searchParams.set("present", state.options.present);
    commons.writeAddress();
    history.pushState(keepDraft ? { draft: lastValid } : saved, "", url);
    openAddress(keepDraft);
  };

  addEventListener("popstate", () => openAddress());

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || link.target || link.hasAttribute("download") || link.origin !== location.origin) return;
    const keepDraft = link.dataset.page !== undefined;
    if (keepDraft) link.href = address(link.dataset.page, link.search);
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    commons.go(link.href, { keepDraft });
  });

  window.dash_clientside = Object.assign(window.dash_clientside ?? {}, {
    shell: {
      start: () => openAddress(),

      opened(opened) {
        if (opened.page !== page) scrollTo(0, 0);
        page = opened.page;
        if (!opened.controls) standsAlone.add(page);
        state.options = opened.options;
        state.revisions.options = opened.revision;
        if (opened.draft) {
          state.draft = structuredClone(opened.draft);
          state.revisions.draft = opened.revision;
          lastValid = opened.draft;
          fragment = opened.fragment;
        }
        if (opened.draft || !opened.controls) commons.problems.clear();
        leaveAddress = Boolean(opened.notice); // a damaged link stays in view, to be mended
        commons.notify(opened.notice);
        document.title = `${opened.title} · Bandit Commons`;
        document.body.dataset.page = page || "explore";
        document.body.classList.toggle("with-controls", opened.controls);
        for (const link of document.querySelectorAll("nav a")) {
          link.setAttribute("aria-current", link.dataset.page === page ? "page" : "false");
        }
        commons.applyPresentation();
        commons.writeAddress();
        document.dispatchEvent(new Event("commons:open"));
      },

      acted(draft) {
        commons.endAction();
        commons.beginEdit();
        commons.notify(null);
        document.getElementById("share-dialog").close();
        state.draft = structuredClone(draft);
        commons.publish("draft");
      },

      uploaded(contents) {
        if (contents) commons.act(["open_file", contents]);
        return null; // so that the same file can be opened again
      },

      accepted(accepted) {
        if (accepted.revision !== state.revisions.draft) return;
        fragment = accepted.fragment;
        lastValid = structuredClone(state.draft);
        document.getElementById("choose-family").value = accepted.family;
        commons.problems.clearExpired();
        writeSoon();
      },

      problem(problem) {
        if (commons.isCurrent(problem.revisions)) commons.problems.show(problem);
      },
    },
  });
})();

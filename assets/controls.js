// Carries each edit of a control made by dashboard/widgets.py into the draft or the view options.
(() => {
  const commons = (window.commons ??= {});
  const TYPING_PAUSE = 300;
  const LONGEST_WAIT = 400;
  let editing = null; // the control whose edit is under way; one edit is one entry in the history
  let typing = null;
  const unsent = new Set();
  let awaiting = null;
  let focusAfter = null;

  // While a slider moves, one request is under way at a time, and the next carries the latest value.
  function pace(send) {
    unsent.add(send);
    if (awaiting === null) drawn();
  }

  function drawn() {
    clearTimeout(awaiting);
    awaiting = unsent.size ? setTimeout(drawn, LONGEST_WAIT) : null;
    for (const send of unsent) send();
    unsent.clear();
  }

  const sendDraft = () => commons.publish("draft");
  const sendOptions = () => commons.setOptions({});
  document.addEventListener("commons:answered", drawn);

  commons.isIdle = () => !typing && !unsent.size && !commons.requestsUnderWay();

  function write(path, value) {
    const draft = commons.state.draft;
    if (path[1] === "arms") {
      draft.game.arms ??= [...document.querySelectorAll('[data-field^="game.arms."] input')].map((box) => box.value);
    }
    path.slice(0, -1).reduce((part, key) => part[key], draft)[path.at(-1)] = value;
  }

  function mirror(field, source) {
    for (const twin of field.querySelectorAll("input")) {
      const fits = twin.type !== "range" || Number.isFinite(Number(source.value || NaN));
      if (twin !== source && fits) window.dash_clientside.set_props(twin.id, { value: source.value });
    }
  }

  function flush() {
    const send = typing?.send;
    clearTimeout(typing?.timer);
    typing = null;
    if (send) pace(send);
  }

  document.addEventListener("input", ({ target }) => {
    const field = target.closest("[data-path], [data-option]");
    if (!field) return;
    if (editing !== target) {
      flush();
      commons.beginEdit();
    }
    editing = target;
    const { path, option } = field.dataset;
    const value = target.value;
    if (path) write(JSON.parse(path), value);
    else commons.state.options[option] = value;
    mirror(field, target);
    clearTimeout(typing?.timer);
    typing = { send: path ? sendDraft : sendOptions };
    if (target.type === "text") typing.timer = setTimeout(flush, TYPING_PAUSE);
    else flush();
  });

  commons.act = (call, focus = document.activeElement) => {
    flush();
    focusAfter = { id: focus?.id, section: focus?.closest("details, .strategies") };
    commons.set("action", { call, draft: commons.state.draft, revision: commons.nextRevision() });
  };

  // An action replaces the controls, so the keyboard's place is found again by id.
  commons.restoreFocus = () =>
    setTimeout(() => {
      if (document.activeElement !== document.body || !focusAfter) return;
      const place = document.getElementById(focusAfter.id) ?? focusAfter.section?.querySelector("summary, select");
      place?.focus({ preventScroll: true });
    }, 50);

  document.addEventListener("change", ({ target }) => {
    if (target.id === "choose-family" && !target.value) return void (document.getElementById("edit-game").open = true);
    if (target.dataset.action) return commons.act([...JSON.parse(target.dataset.action), target.value]);
    editing = null;
    flush();
    if (target.closest(".slider-ends")) commons.act(["refresh_sliders"]);
  });

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.action) commons.act(JSON.parse(button.dataset.action));
    if (button?.dataset.toggle) {
      const on = button.getAttribute("aria-pressed") !== "true";
      button.setAttribute("aria-pressed", on);
      commons.beginEdit();
      commons.setOptions({ [button.dataset.toggle]: on ? button.dataset.value : null });
    }
  });
})();

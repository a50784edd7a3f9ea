// Carries each edit of a control made by dashboard/widgets.py into the draft or the view options.
(() => {
  const commons = (window.commons ??= {});
  const TYPING_PAUSE = 300;
  const LONGEST_WAIT = 400;
  let editing = null; // the control whose edit is under way; one edit is one entry in the history
  let typing = null;
  const unsent = new Set();
  let awaiting = null;
  let acting = null; // the action that awaits its reply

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
    if (path && acting) commons.act(acting); // or its reply would bring back the draft without this edit
    clearTimeout(typing?.timer);
    typing = { send: path ? sendDraft : sendOptions };
    if (target.type === "text") typing.timer = setTimeout(flush, TYPING_PAUSE);
    else flush();
  });

  commons.act = (call) => {
    flush();
    acting = call[0] === "refresh_sliders" ? null : call;
    commons.set("action", { call, draft: structuredClone(commons.state.draft), revision: commons.nextRevision() });
  };
  commons.endAction = () => (acting = null);
  document.addEventListener("commons:open", commons.endAction);

  // An action replaces the controls, so the keyboard's place is found again by id, before the next key arrives.
  let focused = null;
  document.addEventListener("focusin", ({ target }) => {
    const section = target.closest("aside :is(details, .strategies, #sliders)");
    focused = section && { control: target, section };
  });
  document.addEventListener("pointerdown", () => (focused = null));
  new MutationObserver(() => {
    if (!focused || focused.control.isConnected || document.activeElement !== document.body) return;
    const { control, section } = focused;
    const place = document.getElementById(control.id) ?? section.querySelector("summary") ?? document.getElementById("add-strategy");
    place?.focus({ preventScroll: true });
    if (place?.type === "text") place.setSelectionRange(control.selectionStart, control.selectionEnd);
  }).observe(document.body, { childList: true, subtree: true });

  // On a closed list an arrow key would choose, and so act on, every entry that it passes.
  document.addEventListener("keydown", (event) => {
    if (!event.key?.startsWith("Arrow") || !event.target.matches("select[data-action]") || !event.target.showPicker) return;
    event.target.showPicker();
    event.preventDefault();
  });

  document.addEventListener("change", ({ target }) => {
    if (target.id === "choose-family" && !target.value) {
      return Object.assign(document.getElementById("edit-game"), { open: true }).scrollIntoView({ block: "nearest" });
    }
    if (target.dataset.action) return commons.act([...JSON.parse(target.dataset.action), target.value]);
    editing = null;
    flush();
    if (target.closest(".slider-ends")) commons.act(acting ?? ["refresh_sliders"]);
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

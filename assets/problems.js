// Shows what the server refused: beside the field that it names, or else in the notice at the top.
(() => {
  const commons = (window.commons ??= {});
  let shown = null;

  commons.element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  commons.notify = (text) => {
    const notice = document.getElementById("notice");
    const close = commons.element("button", { className: "quiet", onclick: () => commons.notify(null) }, "Dismiss");
    notice?.replaceChildren(...(text ? [commons.element("span", {}, text), close] : []));
  };

  // The control with the longest name that starts the field's own, or else the first one inside the field.
  function controlFor(name) {
    const fields = [...document.querySelectorAll("[data-field]")];
    const around = fields.filter(({ dataset }) => `${name}.`.startsWith(`${dataset.field}.`));
    around.sort((a, b) => b.dataset.field.length - a.dataset.field.length);
    return around[0] ?? (name.includes(".") ? fields.find((f) => f.dataset.field.startsWith(`${name}.`)) : null);
  }

  function clear() {
    shown?.message?.remove();
    shown?.box?.removeAttribute("aria-invalid");
    shown?.box?.removeAttribute("aria-describedby");
    if (shown && !shown.message) commons.notify(null);
    shown = null;
    document.body.classList.remove("out-of-date");
  }

  function show({ field, cause, symbol, isEdit }) {
    commons.endAction();
    document.querySelector("dialog[open]")?.close(); // it would cover the message
    const known = shown?.field === field && shown.cause === cause && shown.message?.isConnected;
    if (known) return void (shown.expired = false);
    const wasStale = document.body.matches(".out-of-date");
    clear();
    shown = { field, cause };
    const control = controlFor(field);
    const inView = control && (!control.closest("aside") || document.body.matches(".with-controls:not(.presenting)"));
    document.body.classList.toggle("out-of-date", isEdit || wasStale);
    if (!inView) return commons.notify(field ? `${field}: ${cause}` : cause);

    shown.message = commons.element("div", { id: "problem-message", className: "problem", role: "alert" }, cause);
    if (symbol && /^(game|strategies\.\d+\.scores)\./.test(field)) {
      const offer = commons.element("button", {}, `Make “${symbol}” a slider`);
      offer.onclick = () => (shown.box.focus(), commons.act(["add_param", symbol]));
      shown.message.append(offer);
    }
    (control.closest(".row") ?? control).after(shown.message);
    shown.box = control.querySelector("input, select, textarea");
    shown.box?.setAttribute("aria-invalid", "true");
    shown.box?.setAttribute("aria-describedby", shown.message.id);
    const folded = control.closest("details");
    if (folded) folded.open = true;
    shown.message.scrollIntoView({ block: "nearest" });
  }

  // After an edit the message stays, so that it does not flicker, until the server accepts or repeats it.
  const expire = () => shown && (shown.expired = true);
  const clearExpired = () => shown?.expired && clear();
  document.addEventListener("commons:answered", clearExpired);
  commons.problems = { show, clear, expire, clearExpired };
})();

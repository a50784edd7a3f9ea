// What the buttons marked data-command and data-save do, and the keys for presenting.
(() => {
  const commons = (window.commons ??= {});
  const byId = (id) => document.getElementById(id);
  const commands = (commons.commands ??= {});
  let beginning = null; // where Reset leads
  const begin = () => (beginning = { url: location.href, saved: history.state });
  document.addEventListener("commons:open", begin);

  // Storage is refused in some embedded frames; the theme then lasts for the visit.
  function remembered(theme) {
    try {
      return theme ? localStorage.setItem("theme", theme) : localStorage.getItem("theme");
    } catch {
      return null;
    }
  }
  document.documentElement.style.colorScheme = remembered() ?? "";

  commons.copy = async (text, button) => {
    const label = button.dataset.label ?? button.textContent;
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      return void prompt("Copy this:", text); // the clipboard needs HTTPS
    }
    button.dataset.label = label;
    button.firstChild.nodeValue = "Copied";
    setTimeout(() => (button.firstChild.nodeValue = label), 1500);
  };

  // The link for a class: their phones should not be presenting.
  function sharedAddress() {
    const address = new URL(location.href);
    address.searchParams.delete("present");
    return address.href;
  }

  const ALL_SLIDERS = "game.params"; // whichever game comes next
  const presentable = () => [...document.querySelectorAll("aside [data-presentable]")];
  const keyOf = (control) => control.dataset.field?.replace(/^game\.params\.(.*)\.value$/, "$1") ?? "family";

  commons.applyPresentation = () => {
    const chosen = commons.state.options.present?.split(",");
    document.body.classList.toggle("presenting", Boolean(chosen));
    for (const control of presentable()) {
      const asOneOfAll = chosen?.includes(ALL_SLIDERS) && control.closest("#sliders");
      control.toggleAttribute("data-chosen", Boolean(asOneOfAll || chosen?.includes(keyOf(control))));
    }
  };
  document.addEventListener("commons:edit", commons.applyPresentation);

  Object.assign(commands, {
    theme() {
      const style = document.documentElement.style;
      const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
      style.colorScheme = dark ? "light" : "dark";
      remembered(style.colorScheme);
    },
    share() {
      commons.writeAddress();
      commons.set("share-address", { address: sharedAddress(), revision: commons.nextRevision() });
      byId("share-dialog").showModal();
    },
    close: (button) => button.closest("dialog").close(),
    "copy-link": (button) => commons.copy(sharedAddress(), button),
    "copy-python": (button) => commons.copy(byId("python-snippet").textContent, button),
    present() {
      const offered = getComputedStyle(byId("controls")).display === "none" ? [] : presentable();
      const choices = offered.map((control) => {
        const checked = Boolean(control.closest("#sliders"));
        const box = commons.element("input", { type: "checkbox", value: keyOf(control), checked });
        return commons.element("label", {}, box, control.dataset.presentable);
      });
      byId("present-choices").replaceChildren(...choices);
      byId("present-dialog").showModal();
    },
    "start-presenting"() {
      let chosen = [...document.querySelectorAll("#present-choices :checked")].map((box) => box.value);
      const sliders = [...document.querySelectorAll("#sliders [data-presentable]")].map(keyOf);
      const leavesOneOut = [...document.querySelectorAll("#present-choices input:not(:checked)")].some((box) => sliders.includes(box.value));
      if (!leavesOneOut) chosen = [ALL_SLIDERS, ...chosen.filter((key) => !sliders.includes(key))];
      byId("present-dialog").close();
      commons.beginEdit();
      commons.setOptions({ present: chosen.join(",") || "-" });
      begin();
      byId("page").focus();
    },
    exit() {
      commons.beginEdit();
      commons.setOptions({ present: null });
    },
    reset: () => commons.go(beginning.url, { saved: beginning.saved }),
  });

  async function saveFigure(button) {
    const graph = button.closest("figure").querySelector(".js-plotly-plot");
    const legend = { orientation: "h", yref: "container", y: 0, yanchor: "bottom" };
    const margin = { ...graph.layout.margin, b: graph.layout.margin.b + 40 };
    const layout = { ...graph.layout, showlegend: true, legend, margin, paper_bgcolor: "#ffffff" };
    const size = { width: Math.max(graph.clientWidth, 640), height: Math.max(graph.clientHeight, 440) + 40 };
    const format = button.dataset.save;
    const filename = graph.closest(".dash-graph").id;
    await Plotly.downloadImage({ data: graph.data, layout }, { format, filename, scale: format === "png" ? 3 : 1, ...size });
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    commands[button?.dataset.command]?.(button);
    if (button?.dataset.save) saveFigure(button);
    if (target.matches("dialog")) target.close(); // a click on the backdrop
  });

  // Or the list would take the presenter's keys, and R would choose "Rock, paper, scissors".
  document.addEventListener("change", ({ target }) => target.matches(".presenting #choose-family") && byId("page").focus());

  const PLAYBACK_KEYS = { " ": "play", ArrowLeft: "back", ArrowRight: "forward", PageUp: "back", PageDown: "forward" };
  const PRESENTING_KEYS = { r: "reset", q: "share", Escape: "exit" };

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (taken || !document.body.matches(".presenting") || document.querySelector("dialog[open]")) return;
    if (target.matches("input[type=text], textarea, select")) return;
    const belongsToControl = key === " " ? target.matches("button, summary") : key.startsWith("Arrow") && target.matches("input");
    const command = PRESENTING_KEYS[key] ?? (byId("scrubber") && !belongsToControl && PLAYBACK_KEYS[key]);
    if (!command) return;
    event.preventDefault();
    commands[command]();
  });
})();

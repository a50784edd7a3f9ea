// Moves through a lesson's stages, keeps the focus on what has just appeared, and gives a presenter keys.
(() => {
  const commons = (window.commons ??= {});
  const find = (selector) => document.querySelector(selector);
  const ARRIVALS = { predict: ".lesson h3", watch: "#lessons-watch", explain: "#lessons-verdict" };
  let awaited = false; // whether the reader has asked for another stage
  let wasOpen = false;

  function move(changes) {
    awaited = true;
    commons.beginEdit();
    commons.setOptions(changes);
  }

  Object.assign((commons.commands ??= {}), {
    "lesson-answer": (button) => move({ answer: button.value, why: null }),
    "lesson-why": () => move({ why: "1" }),
  });

  window.dash_clientside = Object.assign(window.dash_clientside ?? {}, {
    lessons: {
      reached(stage) {
        if (!awaited) return;
        awaited = false;
        setTimeout(() => {
          find(ARRIVALS[stage])?.focus({ preventScroll: true });
          const news = { watch: ".lesson-figures", explain: "#lessons-outcome" }[stage];
          find(news ?? ".lesson-trail")?.scrollIntoView({ block: "nearest" });
        }, 50);
      },
    },
  });

  // A link to another step replaces the page, and with it the link that had the focus.
  document.addEventListener("commons:open", () => {
    const isOpen = document.body.dataset.page === "lessons";
    if (isOpen && wasOpen) {
      scrollTo(0, 0);
      setTimeout(() => find(".lesson h3, .lessons h2")?.focus({ preventScroll: true }), 50);
    }
    wasOpen = isOpen;
  });

  const onward = () => (find(".lesson.predict") ? move({ answer: "-" }) : find(".lesson .onward")?.click());

  function back() {
    if (find(".lesson.explain")) move({ why: null });
    else if (find(".lesson.watch")) move({ answer: null });
    else find('.lesson-stops [aria-current="step"]').previousElementSibling?.click();
  }

  const KEYS = { " ": onward, ArrowRight: onward, PageDown: onward, ArrowLeft: back, PageUp: back };

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || !find(".presenting .lesson") || find("dialog[open]")) return;
    const belongsToControl = key === " " ? "button, input[type=text]" : key.startsWith("Arrow") ? "input" : "input[type=text]";
    const choice = /^[a-z]$/i.test(key) && find(`#lessons-choices [value="${key.toLowerCase()}"]`);
    if (target.matches(belongsToControl) || !(choice || KEYS[key])) return;
    event.preventDefault();
    if (choice) choice.click();
    else KEYS[key]();
  });
})();

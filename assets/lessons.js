// Moves through a lesson's stages, keeps the focus on what has just appeared, and gives a presenter keys.
(() => {
  const commons = (window.commons ??= {});
  const find = (selector) => document.querySelector(selector);
  const ARRIVALS = { watch: ["#lessons-watch", ".lesson-figures"], explain: ["#lessons-verdict", "#lessons-outcome"] };
  let awaited = false; // whether the reader has asked for another stage
  let wasOpen = false;

  function move(changes) {
    awaited = true;
    commons.beginEdit();
    commons.setOptions(changes);
  }

  const answer = (letter) => move({ answer: letter, why: null, value: null });

  Object.assign((commons.commands ??= {}), {
    "lesson-answer": (button) => answer(button.value),
    "lesson-why": () => move({ why: "1" }),
  });

  window.dash_clientside = Object.assign(window.dash_clientside ?? {}, {
    lessons: {
      reached(stage) {
        if (!awaited || !ARRIVALS[stage]) return;
        awaited = false;
        const [firstWords, allThatIsNew] = ARRIVALS[stage];
        setTimeout(() => {
          find(firstWords)?.focus({ preventScroll: true });
          find(allThatIsNew)?.scrollIntoView({ block: "nearest" });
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
    awaited = false;
  });

  function onward() {
    if (!find(".lesson.predict")) find(".lesson .onward")?.click();
    else if (!awaited) answer("-");
  }

  function back() {
    const thisStep = find('.lesson-stops [aria-current="step"]');
    if (find(".lesson.explain")) move({ why: null });
    else (find(".lesson.watch") ? thisStep : thisStep.previousElementSibling)?.click();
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

// The Theorem page's cases and presets.
(() => {
  const commons = (window.commons ??= {});

  function choosePreset({ dataset: { a, b } }) {
    for (const [name, value] of Object.entries({ a, b })) {
      window.dash_clientside.set_props(document.querySelector(`[data-option="${name}"] input`).id, { value });
    }
    commons.beginEdit();
    commons.setOptions({ a, b });
  }

  function clicked({ target }) {
    if (target.matches(".theorem [data-case]")) document.querySelector(".hypotheses").scrollIntoView();
    if (target.matches("#theorem-presets button")) choosePreset(target);
  }
  document.addEventListener("click", clicked, true); // before the shell follows the link
})();

// Clearing the Class page also forgets the answers that were given for its files.
(() => {
  const commons = (window.commons ??= {});
  (commons.commands ??= {})["replay-clear"] = () => {
    const answers = Object.keys(commons.state.options).filter((name) => name !== "present");
    commons.setOptions(Object.fromEntries(answers.map((name) => [name, null])));
  };
})();

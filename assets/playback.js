// Play, pause, step and scrub. Redrawing with Plotly is too slow for that, so a curtain slides over the time
// plots, and the strategies are drawn on a canvas over the landscape.
(() => {
  const commons = (window.commons ??= {});
  const SECONDS_TO_PLAY = 10;
  const byId = (id) => document.getElementById(id);
  const graphIn = (id) => byId(id)?.querySelector(".js-plotly-plot");
  let steps = [];
  let actors = [];
  let position = 1; // along the recorded part of the step axis, from 0 to 1
  let animation = null;

  function decode({ dtype, bdata, shape }) {
    const bytes = Uint8Array.from(atob(bdata), (character) => character.charCodeAt(0));
    const values = new (dtype === "f4" ? Float32Array : Float64Array)(bytes.buffer);
    const [frames, points] = shape.split(",").map(Number);
    return { points, at: (frame, point) => values[Math.min(frame, frames - 1) * points + point] };
  }

  const stretch = (step) => (commons.state.options.steps === "linear" ? step - 1 : Math.log(step));
  const positionOf = (frame) => stretch(steps[frame]) / (stretch(steps.at(-1)) || 1);
  const currentFrame = () => Math.max(steps.findLastIndex((_, frame) => positionOf(frame) <= position + 1e-9), 0);

  function overlay(id, tag, className) {
    const area = byId(id).closest(".plot-area");
    return area.querySelector(`.${className}`) ?? area.appendChild(commons.element(tag, { className }));
  }

  function drawCurtain(frame) {
    const { xaxis, _size: size } = graphIn("time-plots")._fullLayout;
    const curtain = overlay("time-plots", "div", "curtain");
    const place = { left: size.l, top: size.t, width: xaxis._length + 1, height: size.h };
    for (const [side, pixels] of Object.entries(place)) curtain.style[side] = `${pixels}px`;
    const edge = Math.min(Math.max(xaxis.d2p(steps[frame]), 0), xaxis._length);
    curtain.style.setProperty("--edge", `${edge}px`);
  }

  function drawActors(frame) {
    const layout = graphIn("landscape")._fullLayout;
    const canvas = overlay("landscape", "canvas", "actors");
    const [width, height] = [layout.width, layout.height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, layout.width, layout.height);
    const bold = document.body.matches(".presenting") ? 1.7 : 1;

    for (const { shape, x, y, yaxis, color, dash } of actors) {
      const pixel = (axis, value) => layout[axis]._offset + layout[axis].d2p(value);
      const at = (time, point) => [pixel("xaxis", x.at(time, point)), pixel(yaxis, y.at(time, point))];
      const now = Array.from({ length: y.points }, (_, point) => at(frame, point));
      const path = { line: now, trail: Array.from({ length: frame + 1 }, (_, time) => at(time, 0)) }[shape] ?? [];
      Object.assign(pen, { strokeStyle: color, fillStyle: color, lineWidth: 2 * bold, lineJoin: "round" });
      pen.setLineDash(dash === "solid" ? [] : dash.split(",").map(parseFloat));
      pen.beginPath();
      for (const point of path) pen.lineTo(...point);
      pen.stroke();
      for (const point of shape === "line" ? [] : now) {
        pen.beginPath();
        pen.arc(...point, (shape !== "dots" ? 7 : y.points > 24 ? 2.5 : 5) * bold, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  function show(where) {
    position = Math.min(Math.max(where, 0), 1);
    if (!byId("scrubber") || !steps.length) return;
    const frame = currentFrame();
    const rewound = position < 1 && Boolean(graphIn("time-plots")?._fullLayout?.xaxis && graphIn("landscape")?._fullLayout);
    document.querySelector(".explore").classList.toggle("rewound", rewound);
    const text = steps[frame].toLocaleString("en");
    byId("playback-step").textContent = `n = ${text}`;
    byId("scrubber").value = position * 1000;
    byId("scrubber").setAttribute("aria-valuetext", `step ${text}`);
    if (rewound) drawCurtain(frame), drawActors(frame);
  }

  function setPlaying(playing) {
    cancelAnimationFrame(animation);
    animation = null;
    const button = byId("playback-play");
    button?.classList.toggle("pause", playing);
    for (const name of ["aria-label", "title"]) button?.setAttribute(name, playing ? "Pause" : "Play");
    if (!playing) return;
    const [from, began] = [position < 1 ? position : 0, performance.now()];
    const jumps = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const tick = () => {
      const seconds = (performance.now() - began) / 1000;
      show(from + (jumps ? Math.floor(seconds) : seconds) / SECONDS_TO_PLAY);
      if (position < 1 && byId("scrubber")) animation = requestAnimationFrame(tick);
      else setPlaying(false);
    };
    tick();
  }

  function stepBy(frames) {
    setPlaying(false);
    const wraps = position === 1 && frames > 0;
    show(positionOf(wraps ? 0 : Math.max(currentFrame() + frames, 0)));
  }

  Object.assign((commons.commands ??= {}), {
    play: () => setPlaying(animation === null),
    back: () => stepBy(-1),
    forward: () => stepBy(1),
  });

  document.addEventListener("input", ({ target }) => {
    if (target.id !== "scrubber") return;
    setPlaying(false);
    show(target.value / 1000);
  });
  document.addEventListener("commons:open", () => (setPlaying(false), (position = 1)));

  (window.dash_clientside.explore ??= {}).frames = (playback) => {
    if (!playback) return;
    steps = playback.steps;
    actors = playback.actors.map((actor) => ({ ...actor, x: decode(actor.x), y: decode(actor.y) }));
    show(position);
    const graph = graphIn("landscape");
    if (graph?.on && !graph.followsPlayback) graph.on("plotly_afterplot", () => show(position));
    if (graph?.on) graph.followsPlayback = true;
  };
})();

// The only module that calls Plotly or reads its internals. tests/browser/test_adapters.py checks what it assumes.
// Plotly is loaded when a page first needs it. A holder is an empty element, whose size the figure takes.
import { element, findAll, loadLibrary, watchDocument } from "./dom.js";
import { signal } from "./signal.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false };
const PAUSE_BEFORE_UNSEEN = 120; // ms, so that a drag redraws only what is in view
const graphs = new Map(); // by holder: { plot, figure, due, size, source }
const given = signal();
const plotted = signal();
const clicked = signal();
let loading = null;
let timer = null;

const sizeOf = (holder) => ({ width: holder.clientWidth, height: holder.clientHeight });
const plotIn = (holder) => (graphs.get(holder)?.plot._fullLayout ? graphs.get(holder).plot : null);
const drawable = () => [...graphs].filter(([holder, { due }]) => due && holder.clientWidth && holder.clientHeight);

/** A page calls it early if the next click will bring a figure. */
export const loadPlotly = () => (loading ??= loadLibrary("plotly-cartesian.min.js"));
export const isIdle = () => !drawable().length;
/** Call `listener(figure)` when the graph with this id is given a figure, before it is drawn. */
export const onFigure = (id, listener) => given.listen((holder, figure) => holder.id === id && listener(figure));
/** Call `listener()` whenever the graph with this id has been drawn, zoomed or resized. */
export const onPlotted = (id, listener) => plotted.listen((holder) => holder.id === id && listener());
/** Call `listener({ x, y })` after a click on a point or, if the layout has `clickanywhere`, beside them. */
export const onPlotClick = (id, listener) => clicked.listen((holder, place) => holder.id === id && listener(place));

const resizes = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    const graph = graphs.get(target);
    if (graph && JSON.stringify(sizeOf(target)) !== JSON.stringify(graph.size)) graph.due = true;
  }
  requestAnimationFrame(drawDue);
});

export function drawFigure(holder, figure) {
  if (!graphs.has(holder)) {
    graphs.set(holder, { plot: holder.appendChild(element("div")) });
    resizes.observe(holder);
  }
  Object.assign(graphs.get(holder), { figure, due: true });
  // So that a style sheet can make room: [data-panels~="7"] matches seven panels or more.
  const panels = Object.keys(figure.layout).filter((name) => name.startsWith("yaxis"));
  holder.closest(".plot-area")?.setAttribute("data-panels", panels.map((_, index) => index + 1).join(" "));
  given.send(holder, figure);
  loadPlotly().then(drawDue);
}

function isInView(holder) {
  const { top, bottom } = holder.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

function drawDue() {
  if (!window.Plotly) return;
  const seen = drawable().filter(([holder]) => isInView(holder));
  for (const [holder, graph, size] of seen.map((one) => [...one, sizeOf(one[0])])) draw(holder, graph, size);
  clearTimeout(timer);
  timer = setTimeout(drawUnseen, PAUSE_BEFORE_UNSEEN);
}

function drawUnseen() {
  const [holder, graph] = drawable()[0] ?? [];
  if (!holder) return;
  timer = setTimeout(drawUnseen);
  draw(holder, graph, sizeOf(holder));
}

function draw(holder, graph, size) {
  const { plot, figure } = graph;
  const isNew = !plot._fullLayout;
  Object.assign(graph, { due: false, size });
  // Plotly writes a zoom into the layout that it is given, and would later take that for the figure's own range.
  Plotly.react(plot, figure.data, { ...structuredClone(figure.layout), ...size }, isNew ? CONFIG : undefined);
  if (!isNew) return;
  plot.on("plotly_afterplot", () => plotted.send(holder));
  plot.on("plotly_click", ({ points, xvals, yvals }) => {
    const anywhere = plot.layout.clickanywhere && xvals;
    const { x, y } = anywhere ? { x: xvals[0], y: yvals[0] } : (points[0] ?? {});
    if (x !== undefined) clicked.send(holder, { x, y, anywhere: Boolean(anywhere) });
  });
  plotted.send(holder);
}

// A layout may bring its figures with it, in data-figure.
watchDocument(() => {
  for (const [holder, { plot }] of graphs) {
    if (holder.isConnected) continue;
    graphs.delete(holder);
    resizes.unobserve(holder);
    window.Plotly?.purge(plot);
  }
  for (const holder of findAll("[data-figure]")) {
    const source = holder.dataset.figure;
    if (graphs.get(holder)?.source === source) continue;
    drawFigure(holder, JSON.parse(source));
    graphs.get(holder).source = source;
  }
});

/** Where things are in a drawn graph, in pixels from its corner; or null. Axes are named like "yaxis2". */
export function geometry(holder) {
  const layout = plotIn(holder)?._fullLayout;
  if (!layout?.xaxis) return null;
  return {
    width: layout.width,
    height: layout.height,
    area: { left: layout._size.l, top: layout._size.t, width: layout.xaxis._length, height: layout._size.h },
    pixel: (axis, value) => layout[axis]._offset + layout[axis].d2p(value),
  };
}

/** Show the label that a pointer at this place would, and return its lines. */
export function readOut(holder, { x, y }, subplot) {
  const plot = plotIn(holder);
  if (!plot) return [];
  Plotly.Fx.unhover(plot);
  Plotly.Fx.hover(plot, { xval: x, yval: y }, subplot);
  return [...plot.querySelectorAll(".hoverlayer .line")].map((line) => line.textContent);
}

/** The figure as it is on the screen, zoom included. */
export function figureIn(holder) {
  const plot = plotIn(holder);
  return plot && { data: plot.data, layout: plot.layout };
}

/** `options` are those of `Plotly.downloadImage`. */
export const downloadFigure = (figure, options) => Plotly.downloadImage(figure, options);

/** The numbers in Plotly's binary form of an array (`style.typed`), as rows. */
export function decodeRows({ dtype, bdata, shape }) {
  const bytes = Uint8Array.from(atob(bdata), (character) => character.charCodeAt(0));
  const values = new (dtype === "f4" ? Float32Array : Float64Array)(bytes.buffer);
  const [rows, columns] = shape.split(",").map(Number);
  return Array.from({ length: rows }, (_, row) => values.subarray(row * columns, (row + 1) * columns));
}

// The only module that knows how Dash works in the browser. tests/browser/test_adapters.py checks what it assumes.
import "../vendor/regenerator.js"; // all that Dash needs of its polyfill, which dash_protocol.py leaves out
import { byId, element } from "./dom.js";
import { fetchPatiently } from "./network.js";
import { signal } from "./signal.js";

const CALLBACKS = "_dash-update-component";
const QUIET = 300; // ms without an edit, after which Dash is brought up to date
const clientside = (window.dash_clientside ??= {});
const underWay = new Map(); // an AbortController for each callback that awaits its reply
const postponed = new Map();
let timer = null;

/** Sent with the reason when the server refuses a callback. */
export const refused = signal();
export const pathPrefix = () => JSON.parse(byId("_dash-config").textContent).requests_pathname_prefix;
export const isIdle = () => !underWay.size && !document.querySelector("[data-dash-is-loading=true]");

let revisions = 0;
/** A number for a request that rebuilds controls. The server makes it their key, so React drops the old ones. */
export const nextRevision = () => ++revisions;

/** Define the functions that Python names with `ClientsideFunction(namespace, name)`. */
export function addClientside(namespace, functions) {
  clientside[namespace] = { ...clientside[namespace], ...functions };
}

export function setProps(id, props) {
  clientside.set_props(id, props);
}

/** Each `setProps` visits every component of the page, so what is needed only later waits for a quiet moment. */
export function setPropsLater(id, props) {
  postponed.set(id, { props });
  clearTimeout(timer);
  timer = setTimeout(catchUp, QUIET);
}

function handOver(id) {
  const { props, box } = postponed.get(id) ?? {};
  if (postponed.delete(id) && box?.isConnected !== false) setProps(id, props);
}

// Dash rewrites a box that it is told of, and the selection in it is lost. So a box in use waits until it is left.
function catchUp() {
  const isInUse = (box) => box?.type === "text" && box === document.activeElement;
  for (const [id, { box }] of [...postponed]) if (!isInUse(box)) handOver(id);
}
document.addEventListener("click", catchUp, true); // it may start a callback
// After either of these, Dash puts the last value that it knows into the box.
document.addEventListener("focusout", ({ target }) => handOver(target.id), true);
document.addEventListener("keydown", ({ target, key }) => key === "Enter" && handOver(target.id), true);

/** Write to a `dcc.Store`, which starts the callbacks that listen to it. */
export function setStore(id, data) {
  catchUp();
  setProps(id, { data });
}

/** Set what a `dcc.Input` or `dcc.Textarea` shows. */
export function setValue(box, value) {
  box.value = value;
  setPropsLater(box.id, { value });
  postponed.get(box.id).box = box;
}
document.addEventListener("input", ({ target }) => postponed.delete(target.id), true);

/** Hold back an input event. Dash would spend most of a frame on each move of a thumb, so it learns the value later. */
export function keepFromDash(event) {
  event.stopPropagation();
  setValue(event.target, event.target.value);
}

// Sentences and tables change with every move of a slider. They have no state and start no callback, so they are
// built here, in a tenth of the time that Dash takes.
const INERT_TYPES = /^(Span|Strong|B|Em|Small|Sub|Sup|P|Div|Ul|Li|Dl|Dt|Dd|Table|Caption|Thead|Tbody|Tr|Th|Td)$/;
const INERT_PROPS = /^(children|className|style|scope|title|role|tabIndex|data-.*|aria-.*)$/;
const filledHere = new WeakSet();

function isInert(part) {
  if (Array.isArray(part)) return part.every(isInert);
  if (part === null || typeof part !== "object") return true;
  const { namespace, type, props } = part;
  const plainStyle = Object.values(props.style ?? {}).every((value) => typeof value === "string");
  const plainProps = plainStyle && Object.keys(props).every((name) => INERT_PROPS.test(name));
  return namespace === "dash_html_components" && INERT_TYPES.test(type) && plainProps && isInert(props.children ?? null);
}

function build(part) {
  if (Array.isArray(part)) return part.flatMap(build);
  if (part === null || typeof part === "boolean") return [];
  if (typeof part !== "object") return [String(part)];
  const { children = null, style = {}, className, ...attributes } = part.props;
  const made = element(part.type, className ? { className } : {}, ...build(children));
  for (const [name, value] of Object.entries(attributes)) if (value !== null) made.setAttribute(name, value);
  for (const [name, value] of Object.entries(style ?? {})) {
    made.style.setProperty(name.replace(/[A-Z]/g, "-$&").toLowerCase(), value);
  }
  return [made];
}

/** Give a component these children, in the form in which Python sends them. Resolves once they are shown. */
export async function setChildren(target, children) {
  const inert = isInert(children);
  if (!inert && filledHere.delete(target)) target.replaceChildren();
  if (!inert || (!filledHere.has(target) && target.hasChildNodes())) {
    setProps(target.id, { children: inert ? null : children });
    await null; // React renders in a microtask
  }
  if (!inert) return;
  filledHere.add(target);
  target.replaceChildren(...build(children));
}

// Dash gives up on a request that fails. This sends it again, until a newer call of the same callback replaces it.
const browserFetch = window.fetch.bind(window);
window.fetch = async (url, request) => {
  if (!String(url).includes(CALLBACKS)) return browserFetch(url, request);
  const { output } = JSON.parse(request.body);
  const mine = new AbortController();
  underWay.get(output)?.abort();
  underWay.set(output, mine);
  try {
    const text = await fetchPatiently(url, { ...request, signal: mine.signal }, browserFetch);
    if (text) return new Response(text, { headers: { "Content-Type": "application/json" } });
  } catch (refusal) {
    refused.send(refusal.message);
  } finally {
    if (underWay.get(output) === mine) underWay.delete(output);
  }
  return new Response(null, { status: 204 }); // which Dash reads as "no update"
};

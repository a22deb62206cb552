"use strict";
// Everything from the gateway goes in through textContent, so names stay text.
const SAMPLES = 60;
const ROWS_AT_ONCE = 100;
const FAILING_SAMPLES = 30;
const FAILING_SHARE = 0.5;
const CHARTS = ["load", "rate", "errors", "latency"];
const byId = id => document.getElementById(id);

// By name: each pool's last status, and its upstreams with their histories.
let pools = new Map();
// By name: the elements of the pools that are shown.
const views = new Map();
let token = "";
let answeredAt = null;
const alerts = {status: "", action: "", reload: "", certificates: "", memory: ""};
// By the id of a list: the elements of its lines.
const lists = {failures: new Map(), listeners: new Map(), certificates: new Map()};

const call = (path, method = "GET") =>
  fetch(path, {method, headers: token ? {Authorization: "Bearer " + token} : {}, signal: AbortSignal.timeout(5000)});
const sum = (items, amount) => items.reduce((total, item) => total + amount(item), 0);

// Writing the same text again would clear what the user has selected.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function setAlert(kind, text) {
  alerts[kind] = text;
  setText(byId("alert"), Object.values(alerts).filter(Boolean).join("\n"));
}

// Keeps one view per name in the parent, in this order. Elements are reused, and moved only if they
// must be, so that no click, focus or selection is lost.
function sync(known, names, template, parent) {
  const wanted = new Set(names);
  for (const [name, view] of known) {
    if (!wanted.has(name)) {
      view.element.remove();
      known.delete(name);
    }
  }
  let next = parent.firstElementChild;
  for (const name of names) {
    if (!known.has(name)) {
      known.set(name, {element: byId(template).content.firstElementChild.cloneNode(true), rows: new Map(), most: ROWS_AT_ONCE});
    }
    const {element} = known.get(name);
    if (element === next) next = next.nextElementSibling;
    else parent.insertBefore(element, next);
  }
}

function withHistory(upstream, before, seconds) {
  const perSecond = field => before ? Math.max(0, upstream[field] - before[field]) / seconds : 0;
  const sample = {load: upstream.inFlight, rate: perSecond("requests"), errors: perSecond("errors"), latency: upstream.latencyMs ?? 0};
  const history = [...before?.history ?? [], sample].slice(-SAMPLES);
  // An upstream that has no healthier peer is never ejected, so its state does not show this.
  const recent = history.slice(-FAILING_SAMPLES);
  const [errors, requests] = sum(recent, it => it.rate) > 0 || history.length > FAILING_SAMPLES
    ? [sum(recent, it => it.errors), sum(recent, it => it.rate)]
    : [upstream.errors, upstream.requests];
  const failing = upstream.available && errors > FAILING_SHARE * requests;
  return {...upstream, history, failing, troubled: failing || !upstream.available || "concerns" in upstream};
}

function record(status) {
  const now = performance.now();
  const seconds = (now - answeredAt) / 1000;
  answeredAt = now;
  pools = new Map(Object.entries(status.pools).map(([name, pool]) => {
    const before = new Map(pools.get(name)?.upstreams.map(it => [it.address, it]));
    return [name, {...pool, name, upstreams: pool.upstreams.map(it => withHistory(it, before.get(it.address), seconds))}];
  }));
}

async function act(action, pool, address) {
  const isLast = !pool.upstreams.some(other => other.address !== address && other.available);
  if (action === "drain" && isLast && !confirm(`${pool.name} has no other available upstream. Drain ${address} all the same?`)) return;
  try {
    const answer = await call(action + "?" + new URLSearchParams({pool: pool.name, address}), "POST");
    setAlert("action", answer.ok ? "" : `Could not ${action} ${address}: ${await answer.text()}`);
  } catch {
    setAlert("action", `Could not ${action} ${address}: the gateway does not answer.`);
  }
}

function showRow(pool, upstream, element) {
  const part = selector => element.querySelector(selector);
  setText(part(".address"), upstream.address);
  setText(part(".weight"), "weight " + upstream.weight);
  setText(part("b"), part("b").className = upstream.failing ? "failing" : upstream.state);
  setText(part(".reason"), upstream.failing ? "most of its recent requests failed" : upstream.reason.replace(/^\w+ \((.*)\)/, "$1"));
  setText(part(".concerns"), (upstream.concerns ?? []).join("; "));
  const action = upstream.state === "draining" ? "restore" : "drain";
  setText(part("button"), action === "drain" ? "Drain" : "Restore");
  part("button").setAttribute("aria-label", `${action} ${upstream.address}`);
  part("button").onclick = () => act(action, pool, upstream.address);
}

// A pool's rows share one scale, so that they can be compared.
function showChart(upstreams, rows, chart) {
  const top = upstreams.reduce((most, it) => Math.max(most, ...it.history.map(sample => sample[chart])), 1);
  for (const {address, history} of upstreams) {
    const cell = rows.get(address).element.querySelector("." + chart);
    const value = history.at(-1)[chart];
    setText(cell.firstChild, value.toFixed(value > 0 && value < 10 && chart !== "load" ? 1 : 0));
    const points = history.map((sample, at) => `${SAMPLES - history.length + at},${1 - sample[chart] / top}`);
    cell.querySelector("polyline").setAttribute("points", points.join(" "));
  }
}

function totals(upstreams) {
  const [load, rate, errors] = ["load", "rate", "errors"].map(chart => sum(upstreams, it => it.history.at(-1)[chart]));
  return `${sum(upstreams, it => !it.troubled)} of ${upstreams.length} upstreams healthy. ${load} in flight. ${rate.toFixed(0)} requests/s`
    + (errors > 0 ? `, of which ${(100 * errors / rate).toFixed(1)}% fail.` : ".");
}

function summary({upstreams, limit, queued, shed, hedgesSent, hedgesWon}) {
  return [
    totals(upstreams),
    limit && `Overloaded: limited to ${limit} unanswered requests.`,
    queued && `${queued} waiting.`,
    shed && `${shed} shed.`,
    hedgesSent && `${hedgesSent} hedges sent, ${hedgesWon} won.`,
  ].filter(Boolean).join(" ");
}

function showPool(pool, matching) {
  const view = views.get(pool.name);
  const part = selector => view.element.querySelector(selector);
  const shown = matching.sort((a, b) => b.troubled - a.troubled).slice(0, view.most);
  setText(part("h2"), pool.name);
  setText(part(".summary"), summary(pool));
  sync(view.rows, shown.map(it => it.address), "upstream", part("tbody"));
  shown.forEach(upstream => showRow(pool, upstream, view.rows.get(upstream.address).element));
  CHARTS.forEach(chart => showChart(shown, view.rows, chart));
  part(".more").hidden = shown.length === matching.length;
  setText(part(".more"), `Show more (${shown.length} of ${matching.length})`);
  part(".more").onclick = () => {
    view.most *= 4;
    show();
  };
}

function show() {
  const text = byId("search").value.trim().toLowerCase();
  const onlyTroubled = byId("troubled").checked;
  const has = name => name.toLowerCase().includes(text);
  const inTrouble = pool => "limit" in pool || pool.upstreams.length === 0 || pool.upstreams.some(it => it.troubled);
  const matches = [...pools.values()]
    .sort((a, b) => inTrouble(b) - inTrouble(a))
    .map(pool => [pool, pool.upstreams.filter(it => (has(pool.name) || has(it.address)) && (it.troubled || !onlyTroubled))])
    .filter(([pool, upstreams]) => upstreams.length > 0 || (has(pool.name) && inTrouble(pool)));
  sync(views, matches.map(([pool]) => pool.name), "pool", document.querySelector("main"));
  matches.forEach(([pool, upstreams]) => showPool(pool, upstreams));
  setText(byId("totals"), totals([...pools.values()].flatMap(pool => pool.upstreams)) + (matches.length === 0 ? " Nothing matches." : ""));
  byId("filters").hidden = false;
}

function showList(id, lines) {
  byId(id).hidden = lines.length === 0;
  sync(lists[id], [...new Set(lines)], "line", byId(id).querySelector("ul"));
  lists[id].forEach(({element}, line) => setText(element, line));
}

function showProcess({failures, listeners, certificates, memory, reload}) {
  const time = millis => new Date(millis).toLocaleString();
  const mib = bytes => (bytes / 2 ** 20).toFixed(1);
  const expiry = it => `${it.subject}: valid until ${time(it.expiresMs)}`;
  showList("failures", failures.map(it => `${time(it.timeMs)}  ${it.text}`));
  showList("listeners", listeners.map(it => [`${it.bind} (${it.summary})`, ...it.details].join("\n  ")));
  showList("certificates", certificates.map(expiry));
  setText(byId("process"), `Memory budget: ${mib(memory.usedBytes)} of ${mib(memory.limitBytes)} MiB in use.`
    + (reload && !reload.error ? ` Reloaded at ${time(reload.timeMs)}.` : ""));
  setAlert("reload", reload?.error ? `The reload at ${time(reload.timeMs)} failed: ${reload.error.split("\n")[0]}` : "");
  setAlert("certificates", certificates.filter(it => it.due).slice(0, 3).map(it => "Certificate of " + expiry(it)).join("\n"));
  setAlert("memory", memory.usedBytes > 0.9 * memory.limitBytes ? "The memory budget is nearly used up." : "");
}

// Returns what went wrong, or nothing.
async function load() {
  try {
    const sent = token;
    const answer = await call("status");
    byId("login").hidden = answer.status !== 401;
    if (answer.status === 401) return sent ? "That token was refused." : "This gateway asks for its admin token.";
    if (!answer.ok) return await answer.text();
    const status = await answer.json();
    record(status);
    showProcess(status);
    show();
    return "";
  } catch {
    return "The gateway does not answer.";
  }
}

async function refresh() {
  const problem = await load();
  const stale = problem !== "" && answeredAt !== null;
  document.body.classList.toggle("stale", stale);
  setAlert("status", problem);
  setText(byId("note"), stale ? `Stale: what follows is ${Math.round((performance.now() - answeredAt) / 1000)} s old.`
    : problem ? "" : "The last minute, renewed every second.");
  setTimeout(refresh, 1000);
}

byId("login").onsubmit = event => {
  event.preventDefault();
  // No header can carry other characters, and no token has them.
  token = byId("token").value.trim().replace(/[^\x21-\x7e]/g, "?");
};
byId("filters").oninput = show;
refresh();

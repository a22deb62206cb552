"use strict";
// Everything from the gateway goes in through textContent, so names stay text.
const SAMPLES = 60;
const MOST_ROWS = 500;
const CHARTS = ["load", "rate", "errors", "latency"];
const note = document.getElementById("note");
const login = document.getElementById("login");
const pools = new Map();
let token = "";

const call = (path, method = "GET") =>
  fetch(path, {method, headers: token ? {Authorization: "Bearer " + token} : {}, signal: AbortSignal.timeout(10000)});

// Keeps one view per name in the parent, reusing elements so that a click is never lost.
function sync(views, names, template, parent) {
  const wanted = new Set(names);
  for (const [name, view] of views) {
    if (!wanted.has(name)) {
      view.element.remove();
      views.delete(name);
    }
  }
  for (const name of names.filter(name => !views.has(name))) {
    const element = document.getElementById(template).content.firstElementChild.cloneNode(true);
    views.set(name, {element: parent.appendChild(element), rows: new Map(), history: []});
  }
}

function record(row, upstream, now) {
  const before = row.last ?? {...upstream, now: now - 1000};
  const perSecond = field => Math.max(0, upstream[field] - before[field]) * 1000 / (now - before.now);
  row.history.push({
    load: upstream.inFlight,
    rate: perSecond("requests"),
    errors: perSecond("errors"),
    latency: upstream.latencyMs ?? 0,
  });
  row.history = row.history.slice(-SAMPLES);
  row.last = {...upstream, now};
}

function showRow(pool, row) {
  const upstream = row.last;
  const part = selector => row.element.querySelector(selector);
  part(".address").textContent = upstream.address;
  part(".weight").textContent = "weight " + upstream.weight;
  part("b").textContent = part("b").className = upstream.state;
  part(".reason").textContent = upstream.reason.replace(/^\w+ \((.*)\)/, "$1");
  part(".concerns").textContent = (upstream.concerns ?? []).join("; ");
  const action = upstream.state === "draining" ? "restore" : "drain";
  part("button").textContent = action === "drain" ? "Drain" : "Restore";
  part("button").onclick = async () => {
    const answer = await call(action + "?" + new URLSearchParams({pool, address: upstream.address}), "POST");
    if (!answer.ok) alert(await answer.text());
  };
}

// A pool's rows share one scale, so that they can be compared.
function showChart(rows, chart) {
  const top = rows.reduce((most, row) => Math.max(most, ...row.history.map(sample => sample[chart])), 1);
  for (const {element, history} of rows) {
    const cell = element.querySelector("." + chart);
    const value = history.at(-1)[chart];
    cell.firstChild.textContent = value.toFixed(value > 0 && value < 10 && chart !== "load" ? 1 : 0);
    const points = history.map((sample, at) => `${SAMPLES - history.length + at},${1 - sample[chart] / top}`);
    cell.querySelector("polyline").setAttribute("points", points.join(" "));
  }
}

function summary({limit, queued, shed, hedgesSent, hedgesWon}) {
  return [
    limit && `Overloaded: limited to ${limit} unanswered requests.`,
    queued && `${queued} waiting.`,
    shed && `${shed} shed.`,
    hedgesSent && `${hedgesSent} hedges sent, ${hedgesWon} won.`,
  ].filter(Boolean).join(" ");
}

function show(status) {
  sync(pools, Object.keys(status.pools), "pool", document.querySelector("main"));
  for (const [name, pool] of pools) {
    const all = status.pools[name].upstreams;
    const shown = all.length <= MOST_ROWS ? all : [...all].sort((a, b) => a.available - b.available).slice(0, MOST_ROWS);
    pool.element.querySelector("h2").textContent =
      name + (shown === all ? "" : ` (${MOST_ROWS} of ${all.length}, with the unavailable first)`);
    pool.element.querySelector(".summary").textContent = summary(status.pools[name]);
    sync(pool.rows, shown.map(upstream => upstream.address), "upstream", pool.element.querySelector("tbody"));
    for (const upstream of shown) {
      record(pool.rows.get(upstream.address), upstream, performance.now());
      showRow(name, pool.rows.get(upstream.address));
    }
    CHARTS.forEach(chart => showChart([...pool.rows.values()], chart));
  }
}

async function refresh() {
  try {
    const answer = await call("status");
    login.hidden = answer.status !== 401;
    if (answer.ok) show(await answer.json());
    note.textContent = answer.ok ? "The last minute, renewed every second."
      : login.hidden ? await answer.text() : "This gateway asks for its admin token.";
  } catch {
    note.textContent = "The gateway does not answer. What follows is the last that it said.";
  }
  setTimeout(refresh, 1000);
}

login.onsubmit = event => {
  event.preventDefault();
  token = document.getElementById("token").value;
};
refresh();
